"""What `xval prove --by-hand` says about one claim."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import indent

from translator import ir, lean
from translator.errors import Location
from translator.lean.claims import is_stated_by_hand
from translator.lean.raising import raising
from xval.project.project import Project
from xval.proofs.judge import written_by_hand

_DEFINITION = re.compile(
    r"^(?:/--.*?-/\n)?(?P<code>(?:def|abbrev|structure|inductive) (?P<name>\S+).*?)\n\n",
    re.MULTILINE | re.DOTALL,
)
_USE = re.compile(r"(?<![\w.'])(?<!\| )\.?(\w[\w.']*)")
_WHOLE_MACHINE = ("machine", "initial", "step")


def proof_guide(project: Project, spec: ir.Spec, claim: ir.Claim) -> str:
    return "\n\n".join(_Guide(project, spec, claim).paragraphs())


def _code(text: str) -> str:
    return indent(text, "    ")


def _text_of(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")


def _definitions_behind(name: str, modules: Iterable[str]) -> list[str]:
    """A definition and all that it uses, in Lean's order, short of the whole machine."""
    # The namespace opens after the spec's docstring, which could look like code.
    bodies = (text.rpartition("\nopen Xval\n")[2] for text in modules)
    known = {it["name"]: it for body in bodies for it in _DEFINITION.finditer(body)}
    used, pending = set(), [name]
    while pending:
        if (it := pending.pop()) in known and it not in used and it not in _WHOLE_MACHINE:
            used.add(it)
            for word in _USE.findall(known[it]["code"]):
                pending += [word, word.partition(".")[0]]
    return [found[0].rstrip() for it, found in known.items() if it in used]


class _Guide:
    def __init__(self, project: Project, spec: ir.Spec, claim: ir.Claim) -> None:
        self.project = project
        self.spec = spec
        self.claim = claim
        self.names = lean.Names(spec)
        self.name = self.names.declaration(claim)
        self.folder = project.lean / self.names.module
        self.statements = self.folder / "Statements.lean"

    def paragraphs(self) -> Iterator[str]:
        yield from self._statement()
        if isinstance(self.claim, ir.Scenario):
            yield "xval generates the proof of a scenario, so there is none to write."
        elif isinstance(self.claim, ir.NoStepRaises) and not raising(self.spec).is_possible:
            yield "Nothing in this spec can raise, so there is no proof to write."
        elif written := self._declared(f"theorem {self.name}"):
            yield f"Its theorem is at {self._place(written)}."
        else:
            yield from self._skeleton()
        if changes := list(self._changes()):
            yield "\n".join(["Also:", *(f"  - {it}" for it in changes)])
        yield (
            "`xval run --only lean` builds the proofs with the Lean in xval's cache, and prints\n"
            "the goals that remain. To see goals as you type, run `xval generate` and open\n"
            f"{self._shown(self.project.lean)} in an editor with the Lean 4 extension, "
            "which installs a Lean of its own.\nWhen the proof is done, run `xval snapshot`."
        )

    def _shown(self, path: Path) -> str:
        return self.project.relative(path)

    def _place(self, at: Location) -> str:
        return f"{self._shown(at.path)}:{at.line}"

    def _declared(self, head: str) -> Location | None:
        """Where a person wrote the declaration that begins so."""
        pattern = re.compile(rf"\s*{re.escape(head)}(?![\w.'])")
        for path in written_by_hand(self.project, self.folder):
            for number, line in enumerate(_text_of(path).split("\n"), 1):
                if pattern.match(line):
                    return Location(path, number)
        return None

    def _statement(self) -> Iterator[str]:
        stated = f"Claim.{self.name}"
        modules = list(lean.spec_files(self.spec).values())
        if not is_stated_by_hand(self.claim):
            yield f"In Lean, {self.claim.name} is {stated}:"
            yield from map(_code, _definitions_behind(stated, modules))
        elif place := self._declared(f"def {stated}"):
            yield f"{self.claim.name} is stated in Lean, at {self._place(place)}:"
            modules.append(f"{_text_of(place.path)}\n\n")
            yield from map(_code, _definitions_behind(stated, modules))
        else:
            yield f"{self.claim.name} is stated by hand. Say it in {self._shown(self.statements)}:"
            head = f"def {stated} : Prop :=\n  -- the statement"
            alone = self._module([f"{self.names.module}.Generated.Claims"], head)
            yield _code(head if self.statements.exists() else alone)
        model = self._shown(self.folder / "Generated" / "Model.lean")
        words = self._shown(self.project.lean / "Xval" / "Machine.lean")
        yield (
            f"`machine p` is the spec's `initial` and `step`, in {model}.\n"
            f"`Invariant`, `Reachable`, `LeadsTo` and the like are in {words}."
        )

    def _skeleton(self) -> Iterator[str]:
        stem = "".join(word[:1].upper() + word[1:] for word in self.claim.name.split("_"))
        while (path := self.folder / f"{stem}.lean") == self.statements or path.exists():
            stem += "Proof"
        imports = [lean.statement_module(self.claim, self.names), "Xval.Lemmas", "Xval.Temporal"]
        head = f"theorem {self.name} : Claim.{self.name} := by"
        yield f"Prove it in any file under {self._shown(self.folder)}, such as {path.name}:"
        yield _code(self._module(imports, "\n  ".join([head, *self._first_steps()])))

    def _first_steps(self) -> list[str]:
        claim = self.claim
        if isinstance(claim, ir.Invariant) and not (claim.is_law or claim.restrictions):
            assumed = [self.names.globals.name(f"{it.name}_holds") for it in self.spec.assumptions]
            return [" ".join(["intro p", *assumed]), "apply Machine.Invariant.induction"]
        return [f"unfold Claim.{self.name}"]

    def _module(self, imports: list[str], body: str) -> str:
        module = self.names.module
        header = "".join(f"import {it}\n" for it in imports)
        return f"{header}\nnamespace {module}\nopen Xval\n\n{body}\n\nend {module}"

    def _changes(self) -> Iterator[str]:
        settings = self.project.settings
        if not settings.lean:
            yield "Set lean = true under [tool.xval] in pyproject.toml. The next run installs Lean."
        if isinstance(self.claim, ir.Scenario):
            return
        if self.spec.key in settings.set_aside:
            yield f"Take {self.spec.key} out of set-aside under [tool.xval] in pyproject.toml."
        if not (self.claim.proved or isinstance(self.claim, ir.BuiltIn)):
            place = self._place(self.claim.location)
            yield f"Add the option proved=True at {place}, so that losing the proof is a failure."

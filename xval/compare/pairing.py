"""Which of a TLA+ model's constants and variables stand for what in a spec.

What the comparison leaves unsaid is filled in by name, whatever the case and the underscores.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from translator import ir
from translator.ir.instances import suggestion
from translator.tla.comparison import Pairing, Side, compared_machine, spec_names
from xval.compare.config import Config, read_config
from xval.compare.outline import read_outline
from xval.project.comparisons import ModelComparison
from xval.project.tla_modules import NAME, STRING, without_comments

_OF_SPEC = "spec."
_REFERENCE = re.compile(rf"{STRING}|(?<![.\w])spec\.(\w+)")
_HEAD = re.compile(rf"({NAME})(\([\w\s,]+\))?")
_MODEL_VALUES = re.compile(rf"{NAME}|\{{\s*{NAME}(\s*,\s*{NAME})*\s*\}}")


@dataclass
class Matcher:
    """Reads the model once, so that what is cached under its text is what TLC was given."""

    spec: ir.Spec
    comparison: ModelComparison
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        file = self.comparison.config_file
        self.outline = read_outline(self.comparison.model)
        self.config = read_config(file) if file else Config({})
        self.machine = compared_machine(self.spec)
        self.names = spec_names(self.machine)
        self._variables: dict[Side, list[str]] = {
            "spec": [_OF_SPEC + variable.name for variable in self.spec.variables],
            "model": self.outline.variables,
        }
        self._mistake = self.comparison.mistake

    def pairing(self) -> Pairing:
        outline = self.outline
        if not outline.variables:
            raise self._mistake(f"{self.comparison.model.name} is no module with variables")
        init, step = self._behaviour()
        constants, settings = self._constants()
        leader, images = self._images()
        bounds = [*self.config["CONSTRAINT"], *(it.name for it in [self.spec.constraint] if it)]
        if bounds:
            self.notes.append(f"The search went on only within {', '.join(bounds)}.")
        return Pairing(
            module=outline.name,
            variables=outline.variables,
            taken=[*outline.variables, *outline.constants, *outline.definitions],
            init=init,
            next=step,
            constraints=self.config["CONSTRAINT"],
            constants=constants,
            settings=settings,
            leader=leader,
            images=images,
            both_ways=self.comparison.relation == "same",
        )

    def _behaviour(self) -> tuple[str, str]:
        outline, config = self.outline, self.config
        written = outline.behaviours()
        named = config["SPECIFICATION"] or written.keys() & {"Spec"}
        meant = set().union(*map(outline.names_under, named)) if named else written.keys()
        pairs = {written[name] for name in (written.keys() & named or written.keys() & meant)}
        if config["INIT"] and config["NEXT"]:
            pairs = {(config["INIT"][0], config["NEXT"][0])}
        elif len(pairs) != 1 and not config["SPECIFICATION"]:
            pairs = {("Init", "Next")} if {"Init", "Next"} <= outline.definitions.keys() else set()
        init, step = pairs.pop() if len(pairs) == 1 else ("", "")
        init, step = self.comparison.init or init, self.comparison.next or step
        if not (re.fullmatch(NAME, init) and re.fullmatch(NAME, step)):
            raise self._mistake(
                f"cannot tell which operators of {outline.name} give its initial states and its "
                "steps. Name them with init and next."
            )
        self.notes.append(f"The model is {init} and {step}; fairness is not compared.")
        return init, step

    def _constants(self) -> tuple[dict[str, str], list[str]]:
        outline = self.outline
        given: dict[str, tuple[str, str]] = {}
        for head, text in self.comparison.constants.items():
            found = _HEAD.fullmatch(head)
            if not found or found[1] not in [*outline.constants, *outline.definitions]:
                advice = suggestion(head, outline.constants)
                raise self._mistake(f"{outline.name} has no constant {head}. {advice}")
            self._refuse_variables(head, text, [*self._variables["spec"], *outline.variables])
            given[found[1]] = head, text
        for name in outline.constants:
            if name not in given and (namesake := self._constant_named(name)):
                given[name] = name, _OF_SPEC + namesake
        settings = [(name, line) for name, line in self.config.constants() if name not in given]
        if missing := [it for it in outline.constants if it not in given | dict(settings)]:
            offered = [_OF_SPEC + name for name in self.names if not self._is_variable(name)]
            raise self._mistake(
                f"these constants of {outline.name} have no value: {', '.join(missing)}. Give "
                f"each as TLA+, which may use {', '.join(offered)}."
            )
        lines = [line for _, line in settings]
        if shown := [*(f"{head} = {text.strip()}" for head, text in given.values()), *lines]:
            self.notes.append(f"Its constants: {'; '.join(shown)}.")
        constants = {}
        for head, text in given.values():
            if self._is_model_values(head, text.strip()):
                lines.append(f"{head} = {text.strip()}")
            else:
                constants[head] = self._resolved(head, text)
        return constants, lines

    def _constant_named(self, constant: str) -> str | None:
        """`nodes` is a number in generated TLA+, but a model's `Nodes` is often the set."""
        name = _namesake(constant, (it for it in self.names if not self._is_variable(it)))
        kind = next((it.counts for it in self.spec.parameters if it.name == name), None)
        return kind.name if kind and self.outline.is_used_as_set(constant) else name

    def _is_variable(self, name: str) -> bool:
        return _OF_SPEC + name in self._variables["spec"]

    def _is_model_values(self, head: str, text: str) -> bool:
        """Names that stand only for themselves, as in `{r1, r2}`, can be given only in a .cfg."""
        known = {*self.outline.constants, *self.outline.definitions, "BOOLEAN", "Nat", "Int"}
        is_new = known.isdisjoint(set(re.findall(NAME, text)) - {head})
        return is_new and "(" not in head and bool(_MODEL_VALUES.fullmatch(text))

    def _images(self) -> tuple[Side, dict[str, str]]:
        mapping, relation = self.comparison.mapping, self.comparison.relation
        for name in mapping:
            if name not in (known := [*self._variables["model"], *self._variables["spec"]]):
                raise self._mistake(f"there is no variable {name}. {suggestion(name, known)}")
        follower: Side = "spec" if relation == "model-refines" else "model"
        if relation == "same" and self._is_mapped_to_spec():
            follower = "spec"
        leader: Side = "model" if follower == "spec" else "spec"
        images, misplaced = self._mapping_of(follower, leader)
        if misplaced:
            raise self._mistake(
                f"the mapping gives {misplaced[0]}, but here it must give the {follower}'s "
                f"variables in terms of the {leader}'s"
            )
        if missing := [name for name in self._variables[follower] if name not in images]:
            raise self._mistake(
                f"these variables of the {follower} have no match: {', '.join(missing)}. Map "
                f"each to TLA+ in terms of {', '.join(self._variables[leader])}."
            )
        for name, text in images.items():
            self._refuse_variables(name, text, self._variables[follower])
        used = set().union(*map(self._names_in, images.values()))
        if hidden := [name for name in self._variables[leader] if name not in used]:
            self.notes.append(f"The mapping leaves out {', '.join(hidden)}.")
        return leader, {
            self._resolved(name, name): self._resolved(name, text) for name, text in images.items()
        }

    def _is_mapped_to_spec(self) -> bool:
        """To show two machines the same, either one's variables may be given."""
        of_model, misplaced = self._mapping_of("model", "spec")
        of_spec, misplaced_for_spec = self._mapping_of("spec", "model")
        lacks_model = len(of_model) < len(self._variables["model"])
        covers_spec = len(of_spec) == len(self._variables["spec"]) and not misplaced_for_spec
        return bool(misplaced) or (lacks_model and covers_spec)

    def _mapping_of(self, follower: Side, leader: Side) -> tuple[dict[str, str], list[str]]:
        """The follower's variables that have a value, and the entries that point the wrong way."""
        wanted, mapping = self._variables[follower], self.comparison.mapping
        images = {name: text for name, text in mapping.items() if name in wanted}
        misplaced = []
        for name in (it for it in mapping if it not in wanted):
            if (renamed := mapping[name].strip()) in wanted and renamed not in images:
                images[renamed] = name
            else:
                misplaced.append(name)
        for name in wanted:
            if name not in images and (namesake := _namesake(name, self._variables[leader])):
                images[name] = namesake
        return images, misplaced

    def _names_in(self, text: str) -> set[str]:
        code = re.sub(STRING, "", without_comments(text))
        words = re.findall(rf"(?<![.\w])((?:spec\.)?{NAME})\b(?!\s*\|->)", code)
        return set().union(*map(self.outline.names_under, words))

    def _refuse_variables(self, name: str, text: str, forbidden: Collection[str]) -> None:
        if used := sorted(self._names_in(text).intersection(forbidden)):
            raise self._mistake(
                f"the value of {name} cannot use the variable {used[0]}. The spec's names are "
                "written spec.NAME, and the model's as they are."
            )

    def _resolved(self, name: str, text: str) -> str:
        def own(found: re.Match[str]) -> str:
            if found[1] and found[1] not in self.names:
                advice = suggestion(found[1], self.names)
                raise self._mistake(f"{name}: the spec has no {found[1]}. {advice}")
            return self.names[found[1]] if found[1] else found[0]

        if not text.strip():
            raise self._mistake(f"the value of {name} is empty")
        return _REFERENCE.sub(own, text)


def _namesake(name: str, others: Iterable[str]) -> str | None:
    """The one of the same name, or else the only one that differs just in case and underscores."""
    bare: Mapping[str, str] = {other.removeprefix(_OF_SPEC): other for other in others}
    name = name.removeprefix(_OF_SPEC)
    alike = [other for own, other in bare.items() if _folded(own) == _folded(name)]
    return bare.get(name) or (alike[0] if len(alike) == 1 else None)


def _folded(name: str) -> str:
    return name.replace("_", "").lower()

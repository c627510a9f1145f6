"""Many specs in one JVM, or in one Lean process."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from translator import lean
from translator.lean import probe as lean_probe
from translator.tla import machine_of
from translator.tla.data import constant
from translator.tla.models import assemble
from translator.tla.probe import Probe
from xval.cross.ask_lean import lean_questions, read_report, read_reports
from xval.cross.ask_tlc import Reader, ask_tlc, tlc_questions
from xval.cross.baseline import Baseline
from xval.cross.rows import Observed
from xval.engines.lean import lean_workspace
from xval.engines.tlc import Passed, Stopped, TlcRunner
from xval.system.errors import Incomplete
from xval.system.limits import Limits

LIMITS = Limits(states=100_000, memory_mb=2048)
LEAN_LIBRARIES = (lean_probe.LIBRARY, "Xval.Nodes")
MARKER = re.compile(r'"spec (\d+)"')

Said = tuple[Baseline, Observed | str]
"""What an evaluator found, or why it found nothing."""


class _Watched(TlcRunner):
    """Remembers which spec of a batch TLC worked on last."""

    def __init__(self, runner: TlcRunner) -> None:
        super().__init__(runner.jar, "")
        self._runner = runner
        self.latest: int | None = None

    def _execute(self, job, on_line):
        def watch(line: str) -> None:
            if marker := MARKER.fullmatch(line):
                self.latest = int(marker[1])
            on_line(line)

        return self._runner._execute(job, watch)


def ask_tlc_alone(baseline: Baseline, runner: TlcRunner) -> Said:
    try:
        return baseline, ask_tlc(baseline, runner, LIMITS)
    except Incomplete as error:
        return baseline, str(error)


def ask_tlc_together(baselines: Sequence[Baseline], runner: TlcRunner) -> Iterator[Said]:
    """One failure ends a run of TLC, so whichever specs it points to are then run alone."""
    if len(baselines) < 2:
        yield from (ask_tlc_alone(it, runner) for it in baselines)
        return
    probes = [
        Probe(
            machine_of(baseline.source, baseline.instance.reduce, baseline.restricted_by),
            tlc_questions(baseline),
            baseline.live,
        )
        for baseline in baselines
    ]
    watched = _Watched(runner)
    files = _tla_files(baselines, probes)
    outcome = watched.run(files, "Batch", limits=LIMITS, workers=1, temporal=False)
    if isinstance(outcome, Passed):
        lines: list[list[str]] = [[] for _ in baselines]
        for line in outcome.printed:
            if marker := MARKER.fullmatch(line):
                current = lines[int(marker[1])]
            else:
                current.append(line)
        for baseline, probe, own in zip(baselines, probes, lines, strict=True):
            yield baseline, Reader(probe.machine, probe.questions).read(own, sampled=False)
        return
    said = outcome.reason if isinstance(outcome, Stopped) else str(outcome)
    suspects = {k for k, it in enumerate(probes) if it.machine.names.module in said}
    suspects = suspects if watched.latest is None else {watched.latest}
    if not suspects:
        yield from ask_tlc_together(baselines[::2], runner)
        yield from ask_tlc_together(baselines[1::2], runner)
        return
    yield from (ask_tlc_alone(baselines[k], runner) for k in sorted(suspects))
    yield from ask_tlc_together([it for k, it in enumerate(baselines) if k not in suspects], runner)


def _tla_files(baselines: Sequence[Baseline], probes: Sequence[Probe]) -> dict[str, str]:
    slots = [f"v{k}" for k in range(max(len(it.spec.variables) for it in baselines))]
    files = {"Batch.cfg": "CONSTANT None = None\nINIT Init\nNEXT Next\n"}
    instances, starts, moves = [], [], []
    for k, (baseline, probe) in enumerate(zip(baselines, probes, strict=True)):
        spec, names, values = baseline.spec, probe.machine.names, dict(baseline.instance.values)
        module = f"{probe.machine.name}_probe"
        files |= assemble(probe.machine, module, "", probe.definitions())
        given = [
            f"{names.member(variable.name)} <- v{n}" for n, variable in enumerate(spec.variables)
        ]
        for parameter in spec.parameters:
            text = constant(values[parameter.name], parameter.type, names).text
            given.append(f"{names.member(parameter.name)} <- ({text})")
        instances.append(f"P{k} == INSTANCE {module} WITH {', '.join(given)}")
        spare = slots[len(spec.variables) :]
        chosen = f'which = {k} /\\ PrintT("spec {k}")'
        idle = "".join(f" /\\ {it} = 0" for it in spare)
        starts.append(f"  \\/ {chosen}{idle} /\\ P{k}!{probe.initial}")
        still = f"UNCHANGED <<{', '.join(['which', *spare])}>>"
        steps = f"(P{k}!{probe.steps} \\/ P{k}!{probe.next})"
        moves.append(f"  \\/ {chosen} /\\ P{k}!{probe.report} /\\ {still} /\\ {steps}")
    head = ["---- MODULE Batch ----", "EXTENDS Xval", f"VARIABLES which, {', '.join(slots)}"]
    lines = [*head, *instances, "Init ==", *starts, "Next ==", *moves, "====\n"]
    return files | {"Batch.tla": "\n".join(lines)}


def ask_lean_together(baselines: Sequence[Baseline]) -> Iterator[Said]:
    """Each spec's modules are joined, less their imports. An error spoils only its own spec."""
    library = lean.package_files([]) | lean_probe.library_files()
    files = {name: text.encode() for name, text in library.items()}
    with TemporaryDirectory() as name, lean_workspace(files, LIMITS) as package:
        built = package.build(LEAN_LIBRARIES)
        assert built.verdict == "pass", built
        folder, lines, starts = Path(name), [f"import {it}" for it in LEAN_LIBRARIES], []
        for k, baseline in enumerate(baselines):
            starts.append(len(lines))
            lines += _lean_text(baseline, folder / str(k)).split("\n")
        (folder / "Batch.lean").write_text("\n".join(lines), "utf-8")
        output = package.run_script(folder / "Batch.lean", main=False).output
        messages = re.split(r"^.*Batch\.lean:(\d+):\d+: (?=error|warning)", output, flags=re.M)
        problems = list(zip(map(int, messages[1::2]), messages[2::2], strict=True))
        for k, (baseline, start) in enumerate(zip(baselines, starts, strict=True)):
            end = [*starts, len(lines)][k + 1]
            if own := [
                f"{text.strip()}\nat: {lines[n - 1]}" for n, text in problems if start < n <= end
            ]:
                yield baseline, "\n".join(own[:3])
            elif not (folder / str(k)).exists():
                yield baseline, f"Lean stopped: {output[-500:]}"
            else:
                (report,) = read_reports(folder / str(k))
                questions = lean_questions(baseline.spec)
                yield baseline, read_report(baseline.spec, questions, report, sampled=False)


def _lean_text(baseline: Baseline, output: Path) -> str:
    spec = baseline.spec
    case = lean_probe.Case(baseline.instance, baseline.live, len(baseline.states) + 1)
    modules = [
        *lean.spec_files(spec).values(),
        lean_probe.probe_text(spec, lean_questions(spec), [case]),
    ]
    text = re.sub(r"^import \S+$", "", "".join(modules), flags=re.MULTILINE)
    return f'{text}#eval Xval.Probe.main [{lean.module_of(spec)}.probe\'] [r"{output.as_posix()}"]'

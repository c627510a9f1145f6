"""The front end: from a spec's file or class to its IR, or to one error with line and advice."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import MISSING, replace
from pathlib import Path
from typing import Any

from translator import ir
from translator.depth import deep_recursion
from translator.errors import Location, SpecError, translator_fault
from translator.frontend import hooks
from translator.frontend.annotations import Discoveries, Revised
from translator.frontend.constants import ONE_TYPE, mixture
from translator.frontend.declarations import Declarer
from translator.frontend.imported import ImportedSources
from translator.frontend.language import CLAIM_ROLES, InstanceMark, Spec, site_of
from translator.frontend.loader import loaded, specs_among
from translator.frontend.members import declare_members
from translator.frontend.messages import silence
from translator.frontend.mistakes import Abandoned
from translator.frontend.program import Program, doc_of
from translator.frontend.refinement import refinement_claims
from translator.frontend.scenarios import record_script
from translator.frontend.slips import class_body, placement, stray_instances, strings, unused
from translator.frontend.sources import ONE_AT_A_TIME, Sources
from translator.ir.instances import bind, vary

__all__ = ["compile_class", "compile_file", "compile_spec"]


def compile_file(
    path: Path, source: bytes | None = None, *, check_slips: bool = True
) -> ir.Spec | None:
    """The spec in this file, or None if it only holds helpers. `source` stands in for the file.

    Code that a program wrote, such as a mutant, can do without the check for a person's slips.
    """
    path = path.absolute()
    replacements = {} if source is None else {path: source}
    with ONE_AT_A_TIME, deep_recursion(), loaded(path, replacements) as (names, sources):
        classes = specs_among(names)
        if len(classes) > 1:
            at = sources.locate(classes[-1]) or Location(path, 1)
            raise SpecError(at, "this file holds two specs", "Give each a file of its own.")
        if not classes:
            placement.check_helper_file(names, sources)
            return None
        return _compile(classes[0], sources, names, check_slips=check_slips)


def compile_spec(path: Path, source: bytes | None = None, *, check_slips: bool = True) -> ir.Spec:
    spec = compile_file(path, source, check_slips=check_slips)
    if spec is None:
        advice = "Define a class that inherits from xval.Spec."
        raise SpecError(Location(path.absolute(), 1), "this file holds no spec", advice)
    return spec


def compile_class(cls: type[Spec]) -> ir.Spec:
    """A spec that Python has already run. Nothing is imported: the IR holds the caller's types."""
    if not (isinstance(cls, type) and site_of(cls)):
        raise TypeError(f"expected a class that inherits from xval.Spec, not {cls!r}")
    with ONE_AT_A_TIME, deep_recursion():
        return _compile(cls, ImportedSources(cls), None, check_slips=True)


def _compile(
    cls: type[Spec], sources: Sources, own_file: Mapping[str, Any] | None, *, check_slips: bool
) -> ir.Spec:
    """`own_file` has the names of a file that holds nothing but this spec."""
    at = sources.locate(cls) or cls._xval_site.location
    try:
        known = Discoveries()
        while True:
            with suppress(Revised):
                program = Program(cls, sources, known)
                if check_slips:
                    _check_declarations(program, own_file)
                spec, is_misplaced = None, bool(program.mistakes)
                with program.mistakes.noting():
                    hooks.check_spec(cls, sources, at)
                    spec = _lower_spec(program, at)
                break
        if check_slips:
            _check_code(spec, program, own_file, is_misplaced)
    except RecursionError:
        advice = "Split its longest function or expression into helpers."
        raise SpecError(at, "the spec is nested too deeply", advice) from None
    except Exception as error:
        raise translator_fault(at, error) from error
    program.mistakes.raise_all(sources.contents)
    assert spec is not None
    silence(program.printing)
    return spec


def _check_declarations(program: Program, own_file: Mapping[str, Any] | None) -> None:
    cls, sources, noting = program.cls, program.sources, program.mistakes.noting
    with noting():
        class_body.check(cls, sources)
    # One misplaced declaration can look wrong in several ways.
    with noting():
        if own_file and not program.mistakes:
            placement.check_file(own_file, cls, sources)
            stray_instances.check_file(own_file, cls, sources)
        if not program.mistakes:
            placement.check_class(cls, sources)
            stray_instances.check_class(cls, sources)


def _check_code(
    spec: ir.Spec | None, program: Program, own_file: Mapping[str, Any] | None, is_misplaced: bool
) -> None:
    cls, sources, mistakes = program.cls, program.sources, program.mistakes
    # A line that was passed over for its mistake may be what calls a helper.
    translated = () if mistakes else program.translated
    found = list(unused.lines(sources, program.translated))
    if not is_misplaced:
        found += unused.in_class(cls, sources, translated)
        found += unused.in_file(cls, sources, translated) if own_file else []
    if spec:
        found += strings.misspelt(spec, program.strings_left_out | strings.in_overridden_code(cls))
    for slip in (*program.slips, *found):
        mistakes.note(slip, unless_explained=True)


def _lower_spec(program: Program, at: Location) -> ir.Spec:
    declare_members(program, at)
    declarer = Declarer(program)
    name, mistakes = program.cls.__name__, program.mistakes
    if not (declarer.named("initial") or mistakes):
        advice = "Add a method that sets every state variable, and mark it @initial."
        mistakes.note(SpecError(at, f"{name} has no initial state", advice))
    if not (declarer.named("action") or mistakes):
        mistakes.note(SpecError(at, f"{name} has no action", "Mark each step's method @action."))
    for reserved in set(ir.BUILT_IN_NAMES) & set(declarer.attributes):
        problem = f"xval makes the claim {reserved} itself"
        mistakes.note(SpecError(declarer.mark(reserved).location, problem, "Choose another name."))
    spec = ir.Spec(
        name=name,
        doc=doc_of(program.cls),
        location=at,
        cls=program.cls,
        sources=program.sources.contents,
        parameters=tuple(program.parameters.values()),
        variables=tuple(program.variables.values()),
        assumptions=declarer.every("assumption"),
        initial=declarer.only_one("initial"),
        actions=declarer.every("action"),
        proper_end=declarer.only_one("proper_end"),
        contracts=declarer.every("contract"),
        claims=declarer.every(*CLAIM_ROLES),
        reduction=declarer.only_one("reduction"),
        constraint=declarer.only_one("constraint"),
    )
    is_whole = not mistakes
    if not program.mistaken_members and (spec.reduction or not declarer.named("reduction")):
        with mistakes.noting():
            spec = _with_instances(spec, program)
    for name in declarer.named("refines") if is_whole else ():
        with mistakes.noting():
            spec = replace(spec, claims=(*spec.claims, *_refinement(spec, declarer, name)))
    for name in declarer.named("scenario") if is_whole else ():
        with mistakes.noting():
            spec = replace(spec, claims=(*spec.claims, _scenario(spec, declarer, name)))
    if mistakes:
        raise Abandoned
    return spec


def _bind(
    spec: ir.Spec, values: Mapping[str, object], at: Location, **options: bool
) -> ir.Instance:
    for parameter in spec.parameters:
        value = values.get(parameter.name, parameter.default)
        if problem := mixture([value]):
            place = at if parameter.name in values else parameter.location
            raise SpecError(place, f"the value of {parameter.name} {problem}", ONE_TYPE)
    try:
        instance = bind(spec.parameters, values, **options)
        if instance.reduce and spec.reduction is None:
            raise SpecError(at, "reduce=True needs a @reduction", "Add one, or leave reduce out.")
        for changes in spec.reduction.validate if spec.reduction and instance.reduce else ():
            at = spec.reduction.location if spec.reduction else at
            vary(spec, instance, changes)
    except ValueError as error:
        raise SpecError(at, str(error), _parameter_advice(spec)) from None
    return instance


def _parameter_advice(spec: ir.Spec) -> str:
    kinds = []
    for parameter in spec.parameters:
        kind = f"the number of {parameter.counts}s" if parameter.counts else parameter.type
        kinds.append(f"{parameter.name}: {kind}")
    return f"The parameters are ({', '.join(kinds)})."


def _with_instances(spec: ir.Spec, program: Program) -> ir.Spec:
    marks = spec.cls.instances
    at = program.sources.locate(spec.cls, "instances") or spec.location
    if not isinstance(marks, list | tuple) or not all(isinstance(it, InstanceMark) for it in marks):
        advice = "Write instances = [instance(nodes=2), instance(nodes=3)]."
        raise SpecError(at, "instances must be a list of instance(...)", advice)
    if not marks and all(it.default is not MISSING for it in spec.parameters):
        return replace(spec, instances=(_bind(spec, {}, at),))
    return replace(
        spec,
        instances=_instances(spec, [it for it in marks if not it.simulate]),
        simulated=_instances(spec, [it for it in marks if it.simulate]),
    )


def _instances(spec: ir.Spec, marks: list[InstanceMark]) -> tuple[ir.Instance, ...]:
    found = [
        _bind(spec, mark.values, mark.location, reduce=mark.reduce, deep=mark.deep)
        for mark in marks
    ]
    # One that is listed both ways is not only deep.
    ordinary = {instance for instance in found if not instance.deep}
    return tuple(replace(it, deep=it not in ordinary) for it in dict.fromkeys(found))


def _refinement(spec: ir.Spec, declarer: Declarer, name: str) -> list[ir.Claim]:
    mark, program = declarer.mark(name), declarer.program
    abstract = _compile(mark.options["abstract"], program.sources, None, check_slips=False)
    return refinement_claims(spec, abstract, declarer.attributes[name], mark, program)


def _scenario(spec: ir.Spec, declarer: Declarer, name: str) -> ir.Scenario:
    method, mark = declarer.attributes[name], declarer.mark(name)
    instance = _bind(spec, mark.options, mark.location)
    script = record_script(spec, method, instance, declarer.program.sources, mark.location)
    return ir.Scenario(
        name=name, doc=doc_of(method), location=mark.location, instance=instance, script=script
    )

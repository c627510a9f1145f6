"""Compiling with the IR's checker run after each pass."""

from contextlib import ExitStack
from unittest.mock import patch

from translator import ir
from translator.frontend import compiler, declarations, domains, program
from translator.frontend.simplify import simplify
from translator.ir import definedness
from translator.ir.checker import Checker, MalformedIR, check_spec
from translator.ir.questions import restricted_claims
from translator.ir.transforms import restrict
from translator.ir.traversal import children, walk


def compile_checked(path, source=None, **options):
    """As `compile_file`. Raises MalformedIR."""
    lowered = []

    def recording(expr, around):
        lowered.append((expr, simplify(expr, around)))
        return lowered[-1][1]

    def new_attempt(*args):
        lowered.clear()
        return program.Program(*args)

    with ExitStack() as patches:
        patches.enter_context(patch.object(compiler, "Program", new_attempt))
        for module in (declarations, domains, program):
            patches.enter_context(patch.object(module, "simplify", recording))
        spec = compiler.compile_file(path, source, **options)
    if spec is None:
        return None
    first_pass = Checker(spec.parameters, spec.variables, copies=True)
    for before, after in lowered:
        first_pass.expr(before, _free_names(before))
        if not all(part.location for part in walk(after)):
            raise MalformedIR(f"{after.location}: a part has no line")
    check_spec(spec)
    for claim in restricted_claims(spec):
        check_spec(restrict(spec, claim))
    Checker(spec.parameters, spec.variables).expr(definedness.steps_defined(spec), {})
    return spec


def _free_names(expr):
    if isinstance(expr, ir.Var):
        return {expr.name: expr.type}
    bound = {getattr(expr, part).name for part in ("var", "carried") if hasattr(expr, part)}
    inner = (_free_names(child).items() for child in children(expr))
    return {name: kind for names in inner for name, kind in names if name not in bound}

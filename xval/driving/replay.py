"""Reads back the calls that a failure printed, without running them as code."""

import ast
from typing import Any

from translator.ir.instances import suggestion
from translator.ir.values import from_json
from xval.driving.interface import Call, DriverError
from xval.driving.oracle import Oracle
from xval.engines.traces import Step


def read_call(text: str, oracle: Oracle) -> Call:
    try:
        match ast.parse(text.strip(), mode="eval").body:
            case ast.Call(ast.Name(name), [], keywords):
                return _call(name, {it.arg: _data(it.value) for it in keywords}, oracle)
        raise ValueError("a step is written as action(argument=value)")
    except (SyntaxError, ValueError) as error:
        raise DriverError(f"replay: cannot read {text!r}: {error}") from None


def _call(name: str, given: dict[str | None, Any], oracle: Oracle) -> Call:
    if name not in oracle.methods:
        raise ValueError(f"the driver takes no step {name}. {suggestion(name, oracle.methods)}")
    args, counts = oracle.methods[name].taken, dict(oracle.graph.instance.values)
    if given.keys() != {it.label for it in args}:
        raise ValueError(f"the method is {name}({', '.join(it.label for it in args)})")
    return Step(name, tuple(from_json(given[it.label], it.type, counts) for it in args))


def _data(node: ast.expr) -> Any:
    """A value as `show` writes it, in the form that `from_json` reads."""
    match node:
        case ast.Call(ast.Name("set"), [], []):
            return []
        case ast.Call(ast.Name(name), [], keywords):
            fields = {it.arg: _data(it.value) for it in keywords}
            tag = "type"
            while tag in fields:
                tag += "_"
            return {tag: name, **fields}
        case ast.Attribute(_, member):
            return member
        case ast.Set(items) | ast.Tuple(items) | ast.List(items):
            return list(map(_data, items))
        case ast.Dict(keys, values):
            pairs = [[key and _data(key), _data(it)] for key, it in zip(keys, values, strict=True)]
            is_by_number = all(type(key) is int for key, _ in pairs)
            return {str(key): it for key, it in pairs} if is_by_number else pairs
    return ast.literal_eval(node)

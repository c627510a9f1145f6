"""The JSON schema that the TypedDicts of `xval.results` imply.

After changing them, rewrite the shipped file with `python -m tests.xval.reports.schema`.
"""

import ast
import inspect
import json
from itertools import pairwise
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from xval.reports import results

SHIPPED = Path(results.__file__).parent / "report.schema.json"
SIMPLE = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def implied_schema():
    definitions = {}

    def of(kind):
        origin, args = get_origin(kind), get_args(kind)
        if is_typeddict(kind):
            definitions.setdefault(kind.__name__, of_record(kind))
            return {"$ref": f"#/$defs/{kind.__name__}"}
        if origin is Literal:
            return {"enum": list(args)}
        if origin in (Union, UnionType):
            return {"anyOf": [of(it) for it in args]}
        if origin is list:
            return {"type": "array", "items": of(args[0])}
        if origin is dict:
            keys = {} if args[0] is str else {"propertyNames": of(args[0])}
            return {"type": "object", **keys, "additionalProperties": of(args[1])}
        return {} if kind is Any else {"type": SIMPLE[kind]}

    def of_record(kind):
        fields, docs = get_type_hints(kind), field_docs(kind)
        return {
            **described(kind.__doc__),
            "type": "object",
            "properties": {name: described(docs.get(name)) | of(it) for name, it in fields.items()},
            "required": [name for name in fields if name in kind.__required_keys__],
            "additionalProperties": False,
        }

    report = of_record(results.Report)
    report["properties"]["format"] = {"const": results.REPORT_FORMAT}
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "xval report", **report, "$defs": definitions}


def described(doc):
    return {"description": " ".join(doc.split())} if doc else {}


def field_docs(kind):
    lines = ast.parse(inspect.getsource(kind)).body[0].body
    return {
        field.target.id: doc.value.value
        for field, doc in pairwise(lines)
        if isinstance(field, ast.AnnAssign) and isinstance(doc, ast.Expr)
    }


if __name__ == "__main__":
    SHIPPED.write_text(json.dumps(implied_schema(), indent=2) + "\n", encoding="utf-8")

"""The IR's strict operators, on operands that are already evaluated."""

from collections.abc import Sequence
from typing import assert_never

from translator import ir
from translator.ir.datatypes import INT, DictType, ListType, OptionalType, RecordType, SetType, Type
from translator.native.assembly import Operand
from translator.native.frame import Frame, Held, Loose, Parts, Series
from translator.native.layout import BOX, is_address, item_type, may_be_loose
from translator.native.runtime import operations
from translator.native.runtime.memory import OVERFLOW
from translator.native.runtime.operations import BOTH, LEFT, RIGHT

RELATIONS = {"eq": "eq", "ne": "ne", "lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge"}
OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
MERGES = {"union": LEFT | BOTH | RIGHT, "intersection": BOTH, "difference": LEFT}
SMALLEST_INT = -(2**63)


def apply(frame: Frame, expr: ir.Op, args: Sequence[Held]) -> Held:
    """Tuples and records are made and taken apart outside the heap where they can be."""
    match expr.op:
        case "tuple":
            return frame.parts(expr.type, *args)
        case "item":
            return frame.item(args[0], expr.detail)
        case "record":
            assert isinstance(expr.type, RecordType)
            variant = _position_of(expr.type, expr.detail)
            items = [variant, *args] if expr.type.is_union else args
            return frame.parts(expr.type, *items, variant=variant)
        case "field":
            return _field(frame, expr.args[0].type, args[0], expr.detail)
        case "is_variant":
            kind = expr.args[0].type
            assert isinstance(kind, RecordType)
            tag = frame.word(frame.item(args[0], 0)) if kind.is_union else 0
            return frame.out.widen(frame.out.compare("eq", tag, _position_of(kind, expr.detail)))
        case "lookup" | "store" if may_be_loose(expr.args[0].type):
            return _on_sequence(frame, expr, [frame.loosely(args[0]), *map(frame.word, args[1:])])
    out, words = frame.out, [frame.word(it) for it in args]
    match expr.op:
        case "and" | "or" | "implies" | "nodes":
            raise AssertionError(f"{expr.op} is for `Evaluator`")
        case "eq" | "ne" | "lt" | "le" | "gt" | "ge":
            return out.widen(out.compare(RELATIONS[expr.op], *words))
        case "not":
            return out.binary("xor", words[0], 1)
        case "add" | "sub" | "mul":
            return frame.checked(expr.op, *words)
        case "neg":
            return frame.checked("sub", 0, words[0])
        case "min" | "max":
            return out.select(out.compare("slt" if expr.op == "min" else "sgt", *words), *words)
        case "div" | "mod":
            return _divide(frame, expr.op, *words)
        case "number" | "copy":
            return words[0]
        case "some" if expr.type == BOX:
            return frame.parts(BOX, words[0])
        case "some":
            return words[0] if is_address(expr.type) else out.binary("add", words[0], 1)
        case "unwrap":
            assert isinstance(expr.args[0].type, OptionalType)
            frame.demand(out.compare("ne", words[0], 0))
            if expr.type == INT:
                return frame.item(words[0], 0)
            return words[0] if is_address(expr.type) else out.binary("sub", words[0], 1)
        case "size":
            return frame.length(words[0])
        case "in":
            found = out.call(operations.position.__name__, words[1], words[0])
            return out.widen(out.compare("sge", found, 0))
        case "position":
            found = out.call(operations.position.__name__, *words)
            frame.demand(out.compare("sge", found, 0))
            return found
        case "set" | "list" if len(words) < 2:
            is_set = isinstance(expr.type, SetType)
            empty = frame.constant(ir.Const(expr.type, frozenset() if is_set else ()))
            return frame.run(operations.append, empty, *words) if words else empty
        case "set" | "list":
            is_set = isinstance(expr.type, SetType)
            return frame.collect(expr.type, lambda: frame.push(*words), sort=is_set)
        case "range":
            return frame.collect(
                expr.type, lambda: frame.loop(Series(words[0], words[1]), frame.push), sort=False
            )
        case "to_set" | "powerset":
            return frame.run(getattr(operations, expr.op), words[0], frame.layout.shape(expr.type))
        case "insert" | "discard" | "append" | "concat" | "reverse":
            return frame.run(getattr(operations, expr.op), *words)
        case "take" | "drop":
            return frame.run(operations.cut, *words, int(expr.op == "drop"))
        case "union" | "intersection" | "difference":
            return frame.run(operations.merge, *words, MERGES[expr.op])
        case "subset":
            extra = frame.length(frame.run(operations.merge, *words, LEFT))
            return out.widen(out.compare("eq", extra, 0))
        case "least" | "greatest":
            last = out.binary("sub", frame.length(words[0]), 1)
            frame.demand(out.compare("sge", last, 0))
            return frame.item(words[0], 0 if expr.op == "least" else last)
        case "keys":
            pairs = frame.items_of(words[0])
            return frame.collect(
                expr.type,
                lambda: frame.loop(pairs, lambda pair: frame.push(frame.item(pair, 0))),
                sort=False,
            )
        case "lookup" | "store" | "without" if isinstance(expr.args[0].type, DictType):
            return _on_dict(frame, expr, words)
        case "lookup" | "store" | "without":
            return _on_sequence(frame, expr, words)
    assert_never(expr.op)


def _position_of(kind: RecordType, cls: type) -> int:
    return kind.variants.index(kind.variant(cls))


def _field(frame: Frame, kind: Type, record: Held, name: str) -> Held:
    assert isinstance(kind, RecordType)
    out = frame.out
    places = {
        tag: int(kind.is_union) + list(dict(variant.fields)).index(name)
        for tag, variant in enumerate(kind.variants)
        if name in dict(variant.fields)
    }
    if not kind.is_union:
        return frame.item(record, places[0])
    tag = frame.word(frame.item(record, 0))
    if isinstance(record, Parts) and isinstance(tag, int) and tag in places:
        return record.items[places[tag]]
    place: Operand = 0
    for variant, its_place in places.items():
        place = out.select(out.compare("eq", tag, variant), its_place, place)
    frame.demand(out.compare("ne", place, 0))
    return frame.item(record, place)


def _divide(frame: Frame, op: str, left: Operand, right: Operand) -> str:
    out = frame.out
    frame.demand(out.compare("ne", right, 0))
    distance = out.binary("or", out.binary("xor", left, SMALLEST_INT), out.binary("add", right, 1))
    frame.demand(out.compare("ne", distance, 0), OVERFLOW)
    quotient, rest = out.divide(left, right)
    return quotient if op == "div" else rest


def _on_dict(frame: Frame, expr: ir.Op, words: list[Operand]) -> Held:
    pairs, key = words[:2]
    pair = frame.out.call(operations.find_pair.__name__, pairs, key)
    if expr.op == "lookup":
        frame.demand(frame.out.compare("ne", pair, 0))
        return frame.item(pair, 1)
    if expr.op == "without":
        return frame.run(operations.discard, pairs, pair)
    assert expr.op == "store", expr.op
    entry = frame.parts(item_type(expr.type), key, words[2])
    return frame.run(operations.put_pair, pairs, pair, frame.word(entry))


def _on_sequence(frame: Frame, expr: ir.Op, words: list[Operand]) -> Held:
    out = frame.out
    sequence, index = words[:2]
    if isinstance(expr.args[0].type, ListType):
        size = frame.length(sequence)
        index = out.select(out.compare("slt", index, 0), out.binary("add", index, size), index)
        frame.demand(out.compare("ult", index, size))
    else:
        frame.demand_item(sequence, index)
    if expr.op == "lookup":
        return frame.item(sequence, index)
    assert expr.op == "store", expr.op
    if may_be_loose(expr.type):
        return Loose(frame.run(operations.store_loosely, sequence, index, words[2]))
    return frame.run(operations.store, sequence, index, words[2])

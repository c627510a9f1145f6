"""Between frozen values and the words of `translator.native.layout`."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import starmap
from operator import call
from typing import TypeAlias

from translator.ir.datatypes import (
    BOOL,
    STR,
    DictType,
    EnumType,
    OptionalType,
    RecordType,
    SetType,
    TupleType,
    Type,
)
from translator.ir.values import Value, members
from translator.native.layout import BOX, Layout, is_address, item_type, part_types
from translator.native.lowlevel import WORD
from translator.native.runtime.heap import ITEMS, LENGTH

Decoder: TypeAlias = Callable[[int], Value]


def items_at(value: int) -> list[int]:
    count = ctypes.c_int64.from_address(value + LENGTH * WORD).value
    return (ctypes.c_int64 * count).from_address(value + ITEMS * WORD)[:]


class Encoder:
    """`strings` are all of the instance's, and `intern` takes a shape and items."""

    def __init__(
        self, layout: Layout, strings: Sequence[str], intern: Callable[[int, list[int]], int]
    ) -> None:
        self._layout = layout
        self._ranks = {text: rank for rank, text in enumerate(strings)}
        self._intern = intern

    def encode(self, value: Value, kind: Type) -> int:
        match kind:
            case OptionalType() if value is None:
                return 0
            case OptionalType(item) if kind != BOX:
                return self.encode(value, item) + (not is_address(item))
            case OptionalType():
                return self._compound(kind, [value])
            case EnumType(cls):
                return list(cls).index(value)
            case RecordType(_, variants):
                variant = kind.variant(type(value))
                tag = variants.index(variant)
                fields = [getattr(value, name) for name, _ in variant.fields]
                return self._compound(kind, [tag, *fields] if kind.is_union else fields, tag)
            case SetType() | DictType():
                return self._compound(kind, members(value, kind))
            case _ if is_address(kind):
                return self._compound(kind, value)
        return self._ranks[value] if kind == STR else int(value)

    def _compound(self, kind: Type, parts: Iterable[Value], variant: int = 0) -> int:
        types = part_types(kind, variant)
        words = [self.encode(it, types[k % len(types)]) for k, it in enumerate(parts)]
        return self._intern(self._layout.shape(kind, variant), words)


def decoder(kind: Type, strings: Sequence[str]) -> Decoder:
    """It remembers compound values, so states share them as they do in the heap."""
    match kind:
        case OptionalType() if kind == BOX:
            return lambda word: items_at(word)[0] if word else None
        case OptionalType(item):
            inner, shift = decoder(item, strings), not is_address(item)
            return lambda word: inner(word - shift) if word else None
        case EnumType(cls):
            return list(cls).__getitem__
        case RecordType():
            return cache(_record_decoder(kind, strings))
        case TupleType(items):
            each = [decoder(it, strings) for it in items]
            return cache(lambda word: tuple(decode_each(each, items_at(word))))
        case _ if is_address(kind):
            element = decoder(item_type(kind), strings)
            collect = frozenset if isinstance(kind, SetType | DictType) else tuple
            return cache(lambda word: collect(map(element, items_at(word))))
    return strings.__getitem__ if kind == STR else bool if kind == BOOL else int


def decode_each(decoders: Iterable[Decoder], words: Iterable[int]) -> list[Value]:
    return list(starmap(call, zip(decoders, words, strict=True)))


def _record_decoder(kind: RecordType, strings: Sequence[str]) -> Decoder:
    fields = {name: decoder(it, strings) for name, it in kind.fields.items()}

    def decode(word: int) -> Value:
        words = items_at(word)
        variant = kind.variants[words.pop(0) if kind.is_union else 0]
        named = zip(variant.fields, words, strict=True)
        return variant.cls(**{name: fields[name](it) for (name, _), it in named})

    return decode

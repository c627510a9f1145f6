"""A set of instances in few words, which never suggest one that is not in the set."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from xval.reports.results import InstanceShape
from xval.system.plurals import counted

MOST_FAMILIES = 5


def headline(names: Sequence[str], shapes: Mapping[str, InstanceShape]) -> str:
    """Such as "13 instances of up to 4 nodes", with the numbers of the largest instance."""
    if len(names) == 1:
        return _family(names, shapes)
    sizes = {tuple(shapes[name]["counts"].items()) for name in names}
    largest = " and ".join(
        f"{count} {name}" if count > 1 and name.endswith("s") else f"{name}={count}"
        for name, count in max(sizes, key=lambda size: (sum(it for _, it in size), size))
    )
    instances = counted(len(names), "instance")
    return f"{instances} of {'up to ' * (len(sizes) > 1)}{largest}" if largest else instances


def families(names: Sequence[str], shapes: Mapping[str, InstanceShape]) -> list[str]:
    """What `headline` leaves unsaid: a line for those that differ only in size, largest first."""
    if len(names) == 1:
        return []
    groups: dict[object, list[str]] = {}
    for name in sorted(names, key=lambda it: -sum(shapes[it]["counts"].values())):
        shape = shapes[name]
        _, *other_counts = [*shape["counts"].values()] or [0]
        key = (*other_counts, *shape["values"].values(), shape["reduced"])
        groups.setdefault(key, []).append(name)
    listed = list(groups.values())
    lines = [_family(group, shapes) for group in listed[:MOST_FAMILIES]]
    if rest := sum(map(len, listed[MOST_FAMILIES:])):
        lines.append(f"and {counted(rest, 'other instance')}")
    return lines


def _family(names: Sequence[str], shapes: Mapping[str, InstanceShape]) -> str:
    shape = shapes[names[0]]
    counts = [
        f"{count}={_numbers(sorted({shapes[name]['counts'][count] for name in names}))}"
        for count in shape["counts"]
    ]
    if len(names) == 1:
        # The name of an instance leaves out a number of nodes that a per-node parameter implies.
        return " ".join([*(it for it in counts if it not in names[0].split()), names[0]])
    words = [*counts, *(f"{name}={value}" for name, value in shape["values"].items())]
    text = " ".join([*words, "reduced"] if shape["reduced"] else words)
    if tables := " and ".join(shape["tables"]):
        return f"{text}, for {len(names)} values of {tables}"
    return text


def _numbers(numbers: Sequence[int]) -> str:
    if len(numbers) > 2 and all(low + 1 == high for low, high in pairwise(numbers)):
        return f"{numbers[0]}..{numbers[-1]}"
    return ",".join(map(str, numbers))

"""How often each action and claim came up in a search, and whether it used a symmetry."""

from collections.abc import Iterator, Mapping

from xval.reports.results import InstanceResult
from xval.reports.terminal import plain, table


def statistics_lines(result: InstanceResult, meanings: Mapping[str, str]) -> Iterator[str]:
    """`meanings` says, by name, what is counted."""
    counts = result.get("counts", {})
    width = max((len(f"{count:,}") for count in counts.values()), default=0)
    yield from table(
        [[plain(name), f"{count:>{width},}", meanings[name]] for name, count in counts.items()]
    )
    yield from map(plain, result.get("symmetry", ()))

"""Python's names, made safe for a target language."""

import re
from collections.abc import Hashable, Iterable


def ascii_name(name: str) -> str:
    spelled = re.sub(r"[^A-Za-z0-9_]", lambda found: f"u{ord(found[0]):04x}", name)
    return spelled if re.match(r"_*[A-Za-z]", spelled) else f"x{spelled}"


def camel_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_")) or name


class Namespace:
    """Hands out names that differ from each other and from the reserved ones."""

    def __init__(self, reserved: Iterable[str]) -> None:
        self.taken = set(reserved)
        self._given: dict[Hashable, str] = {}
        self._lent: set[str] = set()

    def copy(self) -> "Namespace":
        twin = Namespace(self.taken)
        twin._given, twin._lent = dict(self._given), set(self._lent)
        return twin

    def name(self, wanted: str, owner: Hashable = None) -> str:
        """The same name each time for one owner, which by default is the wanted name itself."""
        key = (wanted, owner)
        if key not in self._given:
            self._given[key] = self.unused(wanted, self._lent)
            self.taken.add(self._given[key])
        return self._given[key]

    def unused(self, wanted: str, also_taken: Iterable[str] = ()) -> str:
        """For a local. Other locals may reuse it, but no owner that is named later gets it."""
        base = name = ascii_name(wanted)
        others, count = set(also_taken), 1
        while name in self.taken or name in others:
            count += 1
            name = f"{base}_{count}"
        self._lent.add(name)
        return name

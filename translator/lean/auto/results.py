"""What comes of writing a proof, in names and text."""

from translator.immutable import immutable


@immutable()
class Obligation:
    """The theorem `name` says that the action keeps the lemma, or a conjunct of it.

    With no action it is about the initial states, or the lemma follows from others. `goals` are
    the claims that rest on it, and `skeleton` is a file in which to prove it by hand.
    """

    name: str
    action: str | None
    lemma: str
    goals: frozenset[str]
    skeleton: str


@immutable()
class Proof:
    """`files` prove the goals in `proved`. The others rest on an obligation that is `open`."""

    files: dict[str, str]
    obligations: list[Obligation]
    proved: frozenset[str]
    open: list[Obligation]

    def obligation_at(self, file: str, line: int) -> Obligation | None:
        lines = self.files.get(file, "").split("\n")[:line]
        start = next((text for text in reversed(lines) if text and not text.startswith(" ")), "")
        words = start.split()[:2]
        return next((it for it in self.obligations if words == ["theorem", it.name]), None)

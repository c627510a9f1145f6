"""Lemmas for switches with paths: one that has not learned the way is on no other's path."""

from switch_paths import SwitchPaths

from xval import Node, invariant


class SwitchPathsGiven(SwitchPaths):
    def knows_the_way(self, n: Node, host: Node) -> bool:
        return n == host or host in self.learned[n]

    @invariant
    def sender_knows_the_way_back(self) -> bool:
        return all(self.knows_the_way(frame.sender, frame.source) for frame in self.pending)

    @invariant
    def path_starts_here(self, host: Node, n: Node) -> bool:
        return n in self.path[host][n]

    @invariant
    def longer_paths_were_learned(self, host: Node, n: Node) -> bool:
        return all(
            other == n or (host in self.learned[n] and self.knows_the_way(other, host))
            for other in self.path[host][n]
        )

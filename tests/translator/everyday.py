"""Everyday Python. Each action makes one step from the start, and leaves what it found in `out`."""

import copy
import math
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from itertools import chain, combinations, pairwise, permutations, product
from operator import itemgetter
from typing import Literal, NamedTuple, assert_never

from xval import Node, Nodes, Spec, action, initial, invariant, parameter, present, require


class Level(IntEnum):
    low = 0
    high = 5
    middle = 2


class Mode(Enum):
    idle = "i"
    busy = "b"


class Stamp(NamedTuple):
    time: int
    node: Node
    kind: Literal["get", "put"] = "get"


@dataclass(frozen=True)
class Message:
    sender: Node


@dataclass(frozen=True)
class Ask(Message):
    body: int


@dataclass(frozen=True)
class Tell(Message):
    body: bool


@dataclass
class Letter:
    text: int


@dataclass
class Peer:
    term: int = 0
    vote: Node | None = None
    log: list[int] = field(default_factory=list)

    def advance(self, by: int) -> None:
        self.term += by
        self.vote = None

    def take(self) -> int:
        return self.log.pop()


def bump(peer: Peer) -> None:
    peer.term += 10


class Everyday(Spec):
    nodes: Nodes[Node] = parameter(3)
    fence: frozenset[int] = parameter(frozenset())

    out: list[int]
    peers: dict[Node, Peer]
    queues: dict[tuple[Node, Node], deque[int]]
    mail: dict[Node, list[Letter]]
    net: set[Message]
    stamps: set[Stamp]
    votes: dict[Node, int]
    bag: Counter[int]
    leader: Node | None

    @initial
    def start(self):
        self.out = []
        self.peers = {i: Peer(i, log=[1, 2]) for i in self.nodes}
        self.queues = {(i, j): deque([i, 7]) for i, j in permutations(self.nodes, 2)}
        self.mail = {i: [] for i in self.nodes}
        self.net = {Ask(0, 3), Ask(1, 4), Tell(2, True)}
        self.stamps = {Stamp(1, 0), Stamp(2, 1, "put"), Stamp(2, 2, "put")}
        self.votes = {0: 4, 2: 4}
        self.bag = Counter([1, 1, 2])
        self.leader = None

    def begin(self):
        require(not self.out, "one step only")
        self.out.append(0)

    def say(self, values: list[int]):
        self.out += values

    def next_term(self, i: Node):
        require(i != 1)
        self.peers[i].term += 1
        return self.peers[i].term

    def voters(self) -> list[Node]:
        return list(self.votes)

    @action(level=Level, k=range(-3, 4, 3))
    def numbers(self, level: Level, k: int):
        self.begin()
        a = b = level + k
        self.say([a & 6, b | k, k ^ 5, ~k, 1 << level, k >> 1, k**2, k or 9, int(k / 2)])
        self.say([math.ceil(k / 2), int(k > len(self.nodes) / 2), int((k > 0) ^ (not level))])
        self.say([max(level, Level.middle).value, int(Level((k + 3) // 6 * 2) < level)])
        self.say([*range(k, 5, 2), *range(4, k, -3), int(Mode("b").name == "busy")])

    @action(kind=["get", "put"])
    def tuples(self, kind: str, which: Literal[0, 1]):
        self.begin()
        stamp = Stamp(5, which, kind)._replace(time=6)
        time, node, _ = stamp
        first, *middle, last = [time, node, stamp[0], 3]
        self.stamps.add(stamp)
        self.say([first, *middle, last, max(self.stamps, key=lambda it: it.time).time])

    @action(m=lambda self: self.net)
    def receive(self, m: Message):
        self.begin()
        match m:
            case Ask():
                self.say([m.body, m.sender])
                self.net.add(replace(m, body=m.body + 1))
            case Tell(body=flag):
                self.say([int(flag)])
            case _:
                assert_never(m)

    @action
    def aliases(self, i: Node, j: Node):
        self.begin()
        peer, log = self.peers[i], self.peers[j].log
        log.append(3)
        peer.vote = j
        peer.log[0] += 5
        self.leader = peer.vote + 0
        self.say([*log, len(peer.log), peer.take()])
        peer.advance(2)
        bump(self.peers[j])
        old = self.mail[i]
        self.mail[i] = [Letter(1)]
        del log[1:]
        self.say([len(old), peer.term, copy.deepcopy(peer).term])

    @action
    def effects(self, i: Node, j: Node):
        self.begin()
        require(i != j)
        self.queues[j, i].appendleft(self.queues[i, j].popleft() + self.next_term(i))
        if (term := self.next_term(j)) > 1:
            print(f"{i} is at {term:>2}", self.votes.get(i))
            return self.say([term, present(self.votes.get(j)) + 1])
        self.out.append(self.votes.setdefault(i, 8))

    @action
    def broadcast(self, i: Node, to: set[Node]):
        self.begin()
        letter = Letter(i)
        for j in to:
            require(j != i)
            self.queues[i, j].append(j)
            self.mail[j].append(letter)
            self.net.add(Tell(j, False))
            self.votes.pop(j, None)

    @action
    def counting(self):
        self.begin()
        tally, seen, total, best, times = {}, set(), 0, 0, []
        for stamp in self.stamps:
            tally[stamp.time] = tally.get(stamp.time, 0) + 1
            seen.add(stamp.kind)
            times.append(stamp.time)
            total += stamp.node
            if stamp.time > best:
                best = stamp.time
        counts = Counter(self.votes.values())
        self.bag[3] += 1
        del self.bag[9]
        self.say([tally[2], len(seen), total, best, times.count(2), *sorted(times)])
        self.say([counts[4], counts[0], len(self.voters()), max(tally, key=tally.get)])
        self.say([next(it.node for it in self.stamps if it.time == 1), self.bag[1]])
        self.say([len(self.votes.keys() - {0}), max(tally.items(), key=itemgetter(1))[0]])

    @action
    def in_place(self):
        self.begin()
        for queue in self.queues.values():
            queue.pop()
        for i, peer in self.peers.items():
            peer.term += i
            for k, entry in enumerate(peer.log, start=1):
                peer.log[k - 1] = entry * k
        for i in self.votes:
            self.votes[i] += 1
        found = None
        for i in self.nodes:
            if self.peers[i].term > 9:
                found = i
                break
        else:
            self.say([1])
        self.leader = found

    @action
    def iterators(self):
        self.begin()
        logs = [peer.log.copy() for peer in self.peers.values()]
        self.say([a * 3 + b for a, b in combinations(self.nodes, 2)])
        self.say([sum(row) for row in product(range(2), repeat=len(self.nodes))])
        self.say([b - a for a, b in pairwise(list(chain.from_iterable(logs)))])
        self.say([*map(max, logs[0], logs[1]), *filter(lambda x: x > 1, logs[1])])
        self.say(sorted(set().union(*logs)))
        self.say(sorted({a + b: a for a, b in zip(logs[0], logs[1], strict=True)}.values()))
        self.say([next((i for i in self.nodes if i > 5), -1)])

    @action
    def tables(self, flags: dict[Node, bool], modes: dict[Node, Mode]):
        self.begin()
        require(flags[0] and not flags[1] and modes[2] == Mode.busy)
        self.say([int(flags[2]), sum(mode == Mode.idle for mode in modes.values())])

    @invariant
    def by_asserts(self, i: Node):
        assert self.peers[i].term < 12, f"{i} is at {self.peers[i].term}"
        for stamp in self.stamps:
            assert stamp.time < 6

    @invariant
    def searching(self) -> bool:
        for m in self.net:  # noqa: SIM110
            if isinstance(m, Tell) and not m.body:
                return False
        return True

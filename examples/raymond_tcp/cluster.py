"""Raymond's algorithm with asyncio over loopback TCP, writing a log for `xval conform`.

    python examples/raymond_tcp/cluster.py --toward 0,0,1 > trace.jsonl
    xval conform specs/raymond.py trace.jsonl --set "toward=[0,0,1]"

The nodes share one event loop, so the order of the lines is the order of the events.
"""

import argparse
import asyncio
import json
import random
from collections import deque
from contextlib import AsyncExitStack

HOST = "127.0.0.1"


def log(**event: object) -> None:
    print(json.dumps(event))


class Peer:
    def __init__(self, name: int, holder: int, bug: bool) -> None:
        self.name = name
        self.holder = holder
        self.bug = bug
        self.mode = "idle"
        self.queue: deque[int] = deque()
        self.asked = False
        self.serial = 0
        self.entered = asyncio.Event()
        self.links: dict[int, asyncio.StreamWriter] = {}
        self.listeners: set[asyncio.Task[None]] = set()

    async def acquire(self) -> None:
        log(action="request", args={"i": self.name})
        self.mode = "requesting"
        self.entered.clear()
        self.queue.append(self.name)
        self.react()
        await self.entered.wait()

    def release(self) -> None:
        log(action="leave", args={"i": self.name})
        self.mode = "idle"
        self.react()

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.listeners.add(asyncio.create_task(self.listen(reader, writer)))

    async def listen(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        async for line in reader:
            message = json.loads(line)
            if message.pop("kind") == "request":
                log(action="receive", args={"r": {**message, "destination": self.name}})
                self.queue.append(message["sender"])
            else:
                log(action="deliver")
                self.holder = self.name
            self.react()
        writer.close()

    def react(self) -> None:
        """The spec's two internal steps. They are not logged; the state that they leave is."""
        if self.holder == self.name and self.mode != "in_cs" and self.queue:
            self.holder = self.queue.pop() if self.bug else self.queue.popleft()
            self.asked = False
            if self.holder == self.name:
                self.mode = "in_cs"
                self.entered.set()
            else:
                self.send(kind="privilege")
        if self.holder != self.name and self.queue and not self.asked:
            self.send(kind="request", sender=self.name, serial=self.serial)
            self.asked = True
            self.serial += 1
        own = {"phase": "ready", "mode": self.mode, "holder": self.holder, "queue": [*self.queue]}
        log(state={variable: {self.name: value} for variable, value in own.items()})

    def send(self, **message: object) -> None:
        self.links[self.holder].write(json.dumps(message).encode() + b"\n")


async def client(peer: Peer, rounds: int) -> None:
    for _ in range(rounds):
        await peer.acquire()
        await asyncio.sleep(random.choice((0, 0, 0.001)))
        peer.release()
        await asyncio.sleep(random.choice((0, 0, 0.001)))


async def run(toward: list[int], rounds: int, bug: bool) -> None:
    peers = [Peer(name, holder, bug) for name, holder in enumerate(toward)]
    async with AsyncExitStack() as stack:
        ports = []
        for peer in peers:
            server = await asyncio.start_server(peer.accept, HOST, 0)
            stack.callback(server.close)
            ports.append(server.sockets[0].getsockname()[1])
        for child, parent in enumerate(toward):
            for a, b in ((child, parent), (parent, child)) if child != parent else ():
                _, peers[a].links[b] = await asyncio.open_connection(HOST, ports[b])
                stack.callback(peers[a].links[b].close)
        await asyncio.gather(*(client(peer, rounds) for peer in peers))
    await asyncio.gather(*(task for peer in peers for task in peer.listeners))


def main() -> None:
    parser = argparse.ArgumentParser(description="Run Raymond's algorithm, and print its log.")
    parser.add_argument("--toward", default="0,0,1", help="each node's neighbour toward the owner")
    parser.add_argument("--rounds", type=int, default=20, help="entries by each node")
    parser.add_argument("--bug", action="store_true", help="serve the newest request first")
    options = parser.parse_args()
    toward = [int(it) for it in options.toward.split(",")]
    asyncio.run(run(toward, options.rounds, options.bug))


if __name__ == "__main__":
    main()

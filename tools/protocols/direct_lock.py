"""Clients that connect to servers in one step. A server takes one client at a time."""

from typing import NewType

from xval import Nodes, Spec, action, initial, instance, invariant, parameter, require

Client = NewType("Client", int)
Server = NewType("Server", int)


class DirectLock(Spec):
    clients: Nodes[Client] = parameter()
    servers: Nodes[Server] = parameter()

    available: dict[Server, bool]
    connections: dict[Client, set[Server]]

    instances = (instance(clients=3, servers=2),)

    @initial
    def start(self) -> None:
        self.available = dict.fromkeys(self.servers, True)
        self.connections = {client: set() for client in self.clients}

    @action
    def connect(self, client: Client, server: Server) -> None:
        require(self.available[server])
        self.available[server] = False
        self.connections[client].add(server)

    @action
    def disconnect(self, client: Client, server: Server) -> None:
        require(server in self.connections[client])
        self.connections[client].remove(server)
        self.available[server] = True

    @invariant
    def one_client(self, server: Server) -> bool:
        return len({c for c in self.clients if server in self.connections[c]}) <= 1

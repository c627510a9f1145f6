"""The lemma for the client and server: the claim already holds of replies on their way."""

from client_server import Answer, Client, ClientServer, Reply, Request

from xval import invariant


class ClientServerGiven(ClientServer):
    @invariant
    def reply_was_asked_for(self, client: Client, answer: Answer) -> bool:
        return Reply(client, answer) not in self.sent or any(
            Request(client, query) in self.sent and answer in self.right_answers[query]
            for query in self.queries
        )

"""Lemmas for the server with a database: each message goes back to a client's request."""

from database_server import Answer, Client, DatabaseServer, Lookup, Reply, Request, Result

from xval import invariant


class DatabaseServerGiven(DatabaseServer):
    def was_asked_for(self, client: Client, answer: Answer) -> bool:
        return any(
            Request(client, query) in self.sent and answer in self.right_answers[query]
            for query in self.queries
        )

    @invariant
    def lookups_were_requested(self) -> bool:
        return all(
            m.tag in self.asked_by and Request(self.asked_by[m.tag], m.query) in self.sent
            for m in self.sent
            if isinstance(m, Lookup)
        )

    @invariant
    def results_were_asked_for(self) -> bool:
        return all(
            m.tag in self.asked_by and self.was_asked_for(self.asked_by[m.tag], m.answer)
            for m in self.sent
            if isinstance(m, Result)
        )

    @invariant
    def replies_were_asked_for(self) -> bool:
        return all(
            self.was_asked_for(m.client, m.answer) for m in self.sent if isinstance(m, Reply)
        )

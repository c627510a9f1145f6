"""Lemmas for the chain: a key remembers its latest reader and writer."""

from chain_transactions import ChainTransactions, Key, Transaction

from xval import invariant


def reaches(latest: Transaction | None, t: Transaction) -> bool:
    return latest is not None and t <= latest


class ChainTransactionsGiven(ChainTransactions):
    def has_written(self, t: Transaction, key: Key) -> bool:
        return key in self.writes[t] and self.home[key] in self.passed[t]

    @invariant
    def committed_passed_all(self) -> bool:
        return all(server in self.passed[t] for t in self.committed for server in self.servers)

    @invariant
    def aborted_stopped_short(self) -> bool:
        return all(any(s not in self.passed[t] for s in self.servers) for t in self.aborted)

    @invariant
    def last_reader_is_the_latest(self) -> bool:
        return all(reaches(self.last_reader[read.key], read.reader) for read in self.history)

    @invariant
    def last_writer_is_the_latest(self, t: Transaction, key: Key) -> bool:
        return not self.has_written(t, key) or reaches(self.last_writer[key], t)

    @invariant
    def no_prepared_write_is_missed(self, t: Transaction) -> bool:
        return all(
            reaches(read.writer, t)
            for read in self.history
            if t < read.reader and self.has_written(t, read.key)
        )

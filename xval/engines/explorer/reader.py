"""Reads stored states and the steps between them, while no search is running."""

import threading
from array import array
from typing import Any

from xval.engines.explorer.library import word_for
from xval.engines.explorer.session import Session
from xval.engines.traces import State, Step
from xval.system.processes import raise_if_stopping


class Reader:
    """Any thread may use it. A long trace calls it for each of its steps."""

    def __init__(self, session: Session, worker: Any) -> None:
        self._session = session
        self._worker = word_for(worker)
        self._variables = array("q", [0]) * worker.width
        self._address = word_for(self._variables)
        self._read_state = session.native.on_words("read_state")
        self._label_between = session.native.on_words("label_between")
        self._lock = threading.Lock()

    def state(self, number: int) -> State:
        raise_if_stopping()
        with self._lock:
            self._read_state(self._worker, number, self._address)
            words = self._variables[:]
        return self._session.decode_state(words)

    def step_between(self, source: int, target: int) -> Step:
        raise_if_stopping()
        with self._lock:
            label = self._label_between(self._worker, source, target)
        assert label, f"no step leads from state {source} to state {target}"
        return self._session.decode_label(label)

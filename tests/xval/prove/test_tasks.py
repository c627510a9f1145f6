"""Which of the spec's invariants the writing of a proof may use."""

from textwrap import indent

from tests.xval.prove.specs import DOOR, KEY_LEMMA, compiled
from xval.prove import tasks


def test_an_invariant_that_the_search_dropped_is_used_if_it_is_needed(tmp_path):
    path = tmp_path / "door.py"

    def proved(text):
        source = compiled(path, text).sources[path]
        return tasks.write(path, source, ["one_inside"], tasks.Support(), {}, (), print).proved

    assert not proved(DOOR)
    assert proved(f"{DOOR}\n{indent(KEY_LEMMA, '    ')}\n") == {"one_inside"}

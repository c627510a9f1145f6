"""`xval check --stats` and `--graph`."""

import json

CHECK = ("check", "specs/lock.py", "--set", "nodes=3")


def test_counts_are_of_every_state_even_under_a_symmetry(folder):
    result = folder.xval(*CHECK, "--safety", "--json", expect=0).json
    assert result["counts"] | {"acquire": 3, "release": 3, "at_most_one": 0} == result["counts"]
    out = folder.xval(*CHECK, "--safety", "--stats", expect=0).out
    assert "Each stored state stands for up to 6." in out
    assert ["acquire", "3", "steps"] in [line.split() for line in out.splitlines()]


def test_the_graph_as_json(folder):
    folder.xval(*CHECK, "--graph", "graph.json", expect=0)
    graph = json.loads(folder.read("graph.json"))
    (start,) = graph["initial"]
    assert graph["states"][start] == {"holders": [], "count": 0}
    assert {
        (it["action"], it["args"]["i"], *graph["states"][it["to"]]["holders"])
        for it in graph["steps"]
    } == {step for i in range(3) for step in (("acquire", i, i), ("release", i))}


def test_the_graph_as_dot_keeps_strings_as_text(folder):
    folder.edit(
        "specs/lock.py",
        {
            "    count: int\n": "    count: int\n    note: str\n",
            "self.count = 0\n": """self.count = 0\n        self.note = '"] evil [label="'\n""",
        },
    )
    folder.xval(*CHECK, "--graph", "graph.dot", expect=0)
    dot = folder.read("graph.dot")
    assert dot.count(" -> ") == 6
    assert '\\"] evil [label=\\"' in dot


def test_a_large_graph_or_an_unknown_format_is_refused(folder):
    folder.edit("specs/lock.py", {"require(self.count == 0)": "require(i not in self.holders)"})
    large = folder.xval("check", "specs/lock.py", "--set", "nodes=20", "--graph", "g.dot", expect=2)
    assert "at most 10,000 states" in large.err
    assert "must end in .dot or .json" in folder.xval(*CHECK, "--graph", "g.png", expect=2).err
    assert not list(folder.root.glob("g.*"))

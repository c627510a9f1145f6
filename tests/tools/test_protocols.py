"""Each protocol of the proving benchmark keeps its claims and lemmas, and loses one to a bug."""

import os
import subprocess
import sys

import pytest

from tools.benchmark.protocols import FOLDER, GIVEN, MUTEXES, PROTOCOLS, goals_of, make_project
from tools.benchmark.timing import ROOT
from translator import ir
from translator.frontend.compiler import compile_spec
from xval.engines.search import survey
from xval.system.limits import Limits

BUGS = [
    ("lock_server", "self.free.remove(m.lock)", "pass", "one_holder"),
    ("distributed_lock", "self.holding[n] = False", "pass", "one_holder_per_epoch"),
    ("ticket_lock", "<= self.serving)", "<= self.serving + 1)", "mutual_exclusion"),
    ("ring_election", "elif uid > self.uid[n]:", "else:", "one_leader"),
    ("atomic_commit", "self.announced is None and self.in_t", "self.in_t", "agreement"),
    ("atomic_commit", "None and all(", "None and any(", "commit_is_unanimous"),
    ("atomic_commit", " and self.in_trouble())", ")", "abort_has_a_cause"),
    ("sharded_store", "self.network.remove(m)", "pass", "one_copy"),
    ("no_lost_keys", "self.owned[m.to].add(m.key)", "pass", "owned_when_quiet"),
    ("majority_vote", "> len(self.nodes) // 2", ">= len(self.nodes) // 2", "agreement"),
    ("certified_vote", "require(n not in self.voted)", "pass", "agreement"),
    ("leader_consensus", "2 * len(group) >", "2 * len(group) >=", "agreement"),
    ("certified_consensus", "self.is_majority(quorum) and ", "len(quorum) > 0 and ", "agreement"),
    ("client_server", "Reply(m.client, ", "Reply(self.clients[0], ", "only_what_was_asked"),
    ("chord", "require(not between(n, self.anchor, successor))", "pass", "connected"),
    ("chord", "other != lost and self.is_alive(other)", "other != lost", "connected"),
    ("learning_switch", " and packet.source not in self.routes[here]", "", "no_forwarding_loop"),
    ("basic_paxos", "value == max(reported)", "value <= max(reported)", "agreement"),
    ("flexible_paxos", ">= self.promises_needed", ">= self.promises_needed - 1", "agreement"),
    ("multi_paxos", "other.ballot <= vote.ballot", "other.ballot < vote.ballot", "agreement"),
    ("fast_paxos", "4 * len(group) >= 3 *", "2 * len(group) >", "agreement"),
    ("direct_lock", "self.available[server] = False", "pass", "one_client"),
    ("passed_lock", "self.network.remove(m)", "pass", "one_holder"),
    ("election", "// 2 + 1:", "// 2:", "one_leader"),
    ("switch_paths", "self.path[source][frame.sender]", "{frame.sender}", "paths_form_a_forest"),
    (
        "chain_transactions",
        "self.passed[t] == set(self.servers)",
        "len(self.passed[t]) > 0",
        "atomic",
    ),
    ("chain_transactions", "self.last_reader[key] = t", "pass", "no_write_is_missed"),
    ("database_server", "require(tag not in self.asked_by)", "pass", "only_what_was_asked"),
    ("hybrid_broadcast", "> self.most_liars)", ">= self.most_liars)", "unforgeable"),
    ("stoppable_paxos", "for vote in valid\n", "for vote in valid - latest\n", "agreement"),
    (
        "stoppable_paxos",
        "require(value != self.stop or",
        "require(value == self.stop or",
        "nothing_after_a_stop",
    ),
    (
        "vertical_paxos",
        "range(self.since[ballot], ballot)",
        "range(self.since[ballot] + 1, ballot)",
        "agreement",
    ),
]


def explore(path, claims):
    spec = compile_spec(path)
    return spec, survey(spec, spec.instances[0], claims, engine="explorer", limits=Limits())


@pytest.mark.parametrize("name", [*PROTOCOLS, *MUTEXES])
def test_claims_and_lemmas_hold(name, tmp_path):
    path = make_project(tmp_path, name + GIVEN)
    own = {claim.name for claim in compile_spec(path.with_stem(name)).claims}
    lemmas = [claim.name for claim in compile_spec(path).claims if claim.name not in own]
    spec, found = explore(path, [*goals_of(name), *lemmas, ir.NoStuckState.name])
    assert lemmas and found.complete and not found.traces
    if name in PROTOCOLS:
        assert found.fired == {action.name for action in spec.actions}


@pytest.mark.parametrize(("name", "old", "new", "claim"), BUGS)
def test_planted_bug_breaks_a_claim(name, old, new, claim, tmp_path):
    path = make_project(tmp_path, name)
    texts = {file: file.read_text(encoding="utf-8") for file in path.parent.glob("*.py")}
    assert sum(text.count(old) for text in texts.values()) == 1
    for file, text in texts.items():
        file.write_text(text.replace(old, new), encoding="utf-8")
    _, found = explore(path, [claim])
    assert claim in found.traces


def test_every_claim_has_a_planted_bug():
    claims = {(name, goal) for name in PROTOCOLS for goal in goals_of(name)}
    planted = {(name, claim) for name, _, _, claim in BUGS}
    assert {claim for _, claim in claims - planted} == {ir.NoStepRaises.name}


def test_the_protocols_are_well_typed(tmp_path):
    """In a folder of their own, since they import each other as top-level modules."""
    for file in FOLDER.glob("*.py"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "."],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": os.pathsep.join([str(ROOT), str(ROOT / "specs")])},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout

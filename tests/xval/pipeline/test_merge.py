import copy
import json

import pytest

from xval.pipeline.merge import merge
from xval.system.errors import UsageError


def test_a_shard_is_read_as_windows_saves_it_and_damage_is_named(recorded, tmp_path):
    text = recorded.xval("run", "--shard", "1/1", "--json", expect=0).out
    path = tmp_path / "shard.json"
    merged = []
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_text(text, encoding, newline="\r\n")
        merged.append(merge([path]))
    assert merged[0]["verdict"] == "pass"
    assert merged[0] == merged[1] == merged[2]

    report, job = json.loads(text), "lock: nodes=2"
    for damage, place in [
        ({"verdict": "fial"}, ".verdict"),
        ({"states": "3"}, ".states"),
        ({"claims": {"counted": {"verdict": True}}}, '.claims["counted"].verdict'),
    ]:
        damaged = copy.deepcopy(report)
        damaged["shard"]["results"][job] |= damage
        path.write_text(json.dumps(damaged))
        with pytest.raises(UsageError) as raised:
            merge([path])
        assert str(raised.value).endswith(f'at $.shard.results["{job}"]{place}')

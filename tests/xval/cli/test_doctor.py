from click.testing import CliRunner

from xval.cli.doctor import command
from xval.system.errors import Incomplete
from xval.system.toolchains import find_java, find_tlc
from xval.system.toolchains.lean import DEFAULT_TOOLCHAIN, find_lean


def statuses(result):
    return dict(line.split()[:2] for line in result.stdout.splitlines())


def test_with_everything_installed():
    find_java(), find_tlc(), find_lean(DEFAULT_TOOLCHAIN)
    result = CliRunner().invoke(command)
    assert result.exit_code == 0
    assert statuses(result) == dict.fromkeys(["Cache", "Java", "TLC", "Lean"], "ok") | {
        "Docker": "optional"
    }


def test_a_bare_machine_is_told_the_remedy_and_left_alone(tmp_path):
    env = dict.fromkeys(["PATH", "JAVA_HOME", "ELAN_HOME", "XVAL_CACHE_DIR"], str(tmp_path))
    result = CliRunner().invoke(command, env=env | {"XVAL_TLC_JAR": None})
    assert isinstance(result.exception, Incomplete)
    assert [statuses(result)[tool] for tool in ("Java", "TLC", "Lean")] == ["missing"] * 3
    assert "xval doctor --install" in result.stdout
    assert list(tmp_path.iterdir()) == []

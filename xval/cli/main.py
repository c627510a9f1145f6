"""The `xval` command. Each subcommand is imported only when it runs, to start quickly."""

import atexit
import importlib
import os
import sys
from contextlib import suppress
from typing import Any

import click

from translator.errors import SpecError
from xval.system.console import guarded
from xval.system.errors import Incomplete, UsageError, XvalError
from xval.system.garbage import collect_garbage_seldom
from xval.system.platforms import require_supported

COMMANDS = {
    "run": "Check every claim with TLC and Lean, cross-validate, and compare hashes.",
    "check": "Check one instance of one spec.",
    "compare": "Hold a spec against a hand-written TLA+ or Lean model.",
    "simulate": "Take random runs of an instance that is too large to check.",
    "generate": "Write the TLA+ and Lean files.",
    "snapshot": "Regenerate, run every stage, and record the result.",
    "audit": "Compare sources with the snapshot, running nothing.",
    "upstream": "Record another repository's Lean proofs of the claims.",
    "prove": "Find proofs for every size, and have Lean check them.",
    "lean": "Build and audit any Lake package.",
    "mutate": "List small changes to a spec that no claim catches.",
    "conform": "Check an implementation's log against a spec.",
    "paths": "Write runs that cover a spec, for tests in another language.",
    "merge": "Join the reports of `xval run --shard`.",
    "worker": "Lend this machine to `xval check --serve`.",
    "init": "Make a working project.",
    "doctor": "Show what is installed and how to mend it.",
}


class Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        collect_garbage_seldom()
        with guarded():
            return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"xval.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from translator.depth import deep_recursion
        from xval.system.processes import handle_signals

        ctx.color = False if os.environ.get("NO_COLOR") else None
        try:
            require_supported()
            with handle_signals(), deep_recursion():
                return super().invoke(ctx)
        except (XvalError, SpecError) as error:
            from xval.reports.terminal import printable

            click.echo(f"error: {printable(str(error))}", err=True)
            ctx.exit(getattr(error, "exit_code", UsageError.exit_code))
        except BrokenPipeError:
            # Click would exit with 1. Python flushes the stream once more as it ends.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(Incomplete.exit_code)
        except (OSError, MemoryError) as error:
            click.echo(f"error: {str(error) or 'out of memory'}", err=True)
            ctx.exit(Incomplete.exit_code)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception:
            # Python's own exit code for a crash, 1, would read as a violation.
            sys.excepthook(*sys.exc_info())
            click.echo("error: xval crashed; this is a bug in it", err=True)
            ctx.exit(Incomplete.exit_code)


@click.group(cls=Commands)
@click.version_option(package_name="xval")
def main() -> None:
    """Check a Python spec with TLC, prove it in Lean, and show that all three agree.

    Exit codes: 0 pass, 1 fail, 2 a mistake in the command, settings or spec, 3 incomplete.
    """


def run_and_exit() -> None:
    """The program. It skips the freeing of Python's objects, a twentieth of a small check."""
    ending = Incomplete.exit_code

    def leave() -> None:
        with suppress(OSError):  # Python then fails in its own way.
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            os._exit(ending)

    atexit.register(leave)  # The first to be registered is the last to run.
    try:
        main(prog_name="xval")
    except SystemExit as end:
        ending = end.code if isinstance(end.code, int) else ending
        raise

"""The manual's commands are real."""

import os
import re

import click
import pytest

from tests.docs.pages import PAGES, ROOT, follow, shows, xval_commands
from xval.cli.main import main


def test_the_tutorial_works_word_for_word(from_wheel, tmp_path):
    ran = follow(ROOT / "docs" / "tutorial.md", tmp_path, from_wheel.env)
    assert {"xval init", "xval prove", "xval run", "xval run --only lean --full"} <= set(ran)


def test_the_page_on_proving_works_word_for_word(from_wheel, tmp_path):
    assert follow(ROOT / "docs" / "prove.md", tmp_path, from_wheel.env)


def test_the_page_on_simulation_works_word_for_word(from_wheel, tmp_path):
    assert follow(ROOT / "docs" / "simulation.md", tmp_path, from_wheel.env)


def test_the_page_on_testing_works_word_for_word(from_wheel, tmp_path):
    assert follow(ROOT / "docs" / "testing.md", tmp_path, from_wheel.env)


def test_the_readme_shows_what_xval_prints(from_wheel, tmp_path):
    assert follow(ROOT / "README.md", tmp_path, from_wheel.env)


def parse(words):
    """Raises unless the command takes these words. Files need not exist; CAPITALS are any value."""
    words = [word for it in words if (word := re.sub(r"^\[|\]?(\.\.\.)?\]?$", "", it))]
    if words[0].isupper():
        return
    context = click.Context(main)
    command = main
    if not words[0].startswith("-"):
        _, command, words = main.resolve_command(context, words)
        context = click.Context(command)
    given, extra, _ = command.make_parser(context).parse_args(list(words))
    if extra:
        raise click.UsageError(f"extra arguments: {extra}")
    for option in command.params:
        values = given.get(option.name)
        if isinstance(option.type, click.Choice | click.types.IntParamType):
            for value in values if isinstance(values, list) else [values]:
                if isinstance(value, str) and not re.match(r"[A-Z$]", value):
                    for alternative in value.split("|"):
                        option.type.convert(alternative, option, context)


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_every_documented_command_parses(page):
    for words in xval_commands(page):
        try:
            parse(words)
        except click.UsageError as error:
            pytest.fail(f"xval {' '.join(words)}: {error.format_message()}")


@pytest.mark.parametrize(
    "line", ["rnu", "run --fast", "run --only proofs", "run --max-states many", "init a b"]
)
def test_a_wrong_command_is_noticed(line, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"Run `xval {line}`.\n\n```sh\nxval {line} > log  # why\n```\n")
    assert list(xval_commands(page)) == [line.split()] * 2
    with pytest.raises(click.UsageError):
        parse(line.split())


def test_shown_output_has_gaps_only_where_it_says():
    output = "one\ntwo 2 s\nthree\n"
    assert shows("one\n...\nthree\n", output)
    assert shows("two ... s\nthree\n", output)
    for wrong in ("one\nthree\n", "two\n", "three\n...\none\n", "ne\n"):
        assert not shows(wrong, output)


@pytest.mark.parametrize("block", ["$ echo a\nb", "$ false", "$ true  # exits 1"])
def test_a_page_that_is_wrong_fails(block, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"```console\n{block}\n```\n")
    with pytest.raises(AssertionError):
        follow(page, tmp_path, os.environ)

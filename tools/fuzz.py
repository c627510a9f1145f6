"""Tests the translator on random specs: python -m tools.fuzz --help"""

import sys
from pathlib import Path
from random import Random

import click

from tests.translator.campaign import Campaign, draw
from tests.translator.generator.careless import Careless
from translator.depth import deep_recursion
from xval.engines.tlc import choose_runner

BATCH = 100
DRAFTS_IN_A_BATCH = 1000


@click.command()
@click.option("--specs", default=2000, help="How many accepted specs to compare.")
@click.option("--seed", default=0, help="Of the first batch; each later one adds 1.")
@click.option("--tlc/--no-tlc", default=True)
@click.option("--lean", default=5, help=f"How many specs of each batch of {BATCH} Lean gets.")
@click.option("--keep", type=Path, default=Path("fuzz-failures"), help="Where failures are saved.")
@deep_recursion()
def main(specs: int, seed: int, tlc: bool, lean: int, keep: Path) -> None:
    """Compare the explorer, TLC and Lean with CPython on random specs."""
    campaign, runner, saved = Campaign(), choose_runner("local"), 0
    while campaign.counts["CPython"] < specs:
        batch = []
        for drawn in draw(BATCH, seed):
            if campaign.counts["CPython"] < specs and (machines := campaign.prepare(drawn)):
                batch.append(machines)
        careless = Careless(Random(seed))
        for _ in range(DRAFTS_IN_A_BATCH):
            campaign.try_draft(careless.draft())
        if tlc:
            campaign.with_tlc(batch, runner)
        if lean:
            campaign.with_lean(batch, lean)
        for failure in campaign.failures[saved:]:
            saved += 1
            keep.mkdir(parents=True, exist_ok=True)
            path = keep / f"seed_{seed}_{saved}.py"
            path.write_text(failure.source, "utf-8")
            click.echo(f"{path}: {failure.evaluator}: {failure.message}\n")
        click.echo(f"after seed {seed}: {dict(campaign.counts)}")
        seed += 1
    click.echo(f"commonest refusals: {campaign.refusals.most_common(10)}")
    sys.exit(bool(campaign.failures))


if __name__ == "__main__":
    main()

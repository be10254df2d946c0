"""`deepfall state` and `deepfall replay`: reading a save without changing it."""

from contextlib import closing
from pathlib import Path

import click

from deepfall.cli.options import PATH, json_option, write_json
from deepfall.text import printable


@click.command()
@click.argument("save", type=PATH)
@json_option
def state(save: Path, as_json: bool) -> None:
    """Print where a campaign stands.

    \b
    Example:
      deepfall state my.deepfall --json
    """
    from deepfall.engine import reports
    from deepfall.store.campaign import Campaign
    from deepfall.world.view import state_view

    with closing(Campaign.open(save, read_only=True)) as campaign:
        world = campaign.world
    if as_json:
        write_json(state_view(world))
    else:
        click.echo(
            printable(
                "\n\n".join(report(world) for report in (reports.contestant, reports.room, reports.inventory))
            )
        )


@click.command()
@click.argument("save", type=PATH)
@json_option
@click.option("--verify", is_flag=True, help="Refold the log, and fail at the first difference.")
def replay(save: Path, as_json: bool, verify: bool) -> None:
    """Print a campaign's current branch, turn by turn.

    \b
    Examples:
      deepfall replay my.deepfall
      deepfall replay my.deepfall --verify
    """
    from deepfall.cli.printers import JsonPrinter, PlainPrinter
    from deepfall.store.campaign import Campaign

    with closing(Campaign.open(save, read_only=True)) as campaign:
        if verify:
            click.echo(f"Verified {campaign.verify()} turns: the log and the world agree.", err=as_json)
        plain = PlainPrinter()
        for turn, world in campaign.history() if as_json or not verify else ():
            if as_json:
                JsonPrinter().finish(turn, world)
            else:
                plain.paragraph(f"> {turn.input}" if turn.number else "")
                plain.replay(turn, world)

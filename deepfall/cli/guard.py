"""`deepfall guard`."""

from functools import partial
from pathlib import Path

import click

from deepfall.cli.options import PATH, json_option, provider_options, write_json
from deepfall.settings import load_settings
from deepfall.text import printable


@click.command()
@click.argument("file", type=PATH)
@json_option
@provider_options
def guard(file: Path, as_json: bool, **flags: object) -> None:
    """Judge the passages in a case file, as live play would.

    No model is asked unless --provider names one.

    \b
    Example:
      deepfall guard cases.jsonl
    """
    from deepfall.referee.cases import read_cases, rule_on
    from deepfall.studio.scoring import case_view, report

    cases = list(read_cases(file))
    judge = rule_on
    if flags["provider"] not in (None, "offline") and (settings := load_settings(flags)).reconcile != "never":
        from deepfall.llm.client import Errand
        from deepfall.narrators.choose import narrator_for

        ask = partial(narrator_for(settings).reconcile, errand=Errand())
        judge = partial(rule_on, reconciler=ask, always_ask=settings.reconcile == "always")
    if as_json:
        for case in cases:
            write_json(case_view(case, judge(case)))
    else:
        click.echo(printable(report([(case, judge(case)) for case in cases])))

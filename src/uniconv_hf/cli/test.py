"""`uniconv test`"""

from pathlib import Path
from typing import Annotated

import typer

from uniconv_hf.cli import options as o
from uniconv_hf.cli.agent import load_agent
from uniconv_hf.sql import is_postgres


def test(
    file: Annotated[Path, typer.Argument(help="A YAML file of conversations.")],
    model: o.Model = None,
    database: Annotated[str | None, typer.Option(help=f"{o.TABLES} Default: the one that the file names.")] = None,
    domains: o.Domains = None,
    confirm: Annotated[str | None, typer.Option(metavar="doubtful|always", help="Default: as the file says.")] = None,
    contact: o.Contact = None,
    runtime: o.Runtime = "auto",
    schema: o.SchemaFile = None,
    wording: o.Wording = None,
    audience: o.Audience = "owner",
) -> None:
    """Run your own conversations, and show where they differ from what you expect. It books nothing."""
    from uniconv_hf.trials.file import read_trials
    from uniconv_hf.trials.running import run

    trials = read_trials(file := file.expanduser())
    if named := trials.database:
        database = database or (named if is_postgres(named) else str(file.parent / Path(named).expanduser()))
    wording = wording or (file.parent / Path(trials.wording).expanduser() if trials.wording else None)
    confirm, contact = confirm or trials.confirm, contact or trials.contact
    agent = load_agent(
        model,
        database,
        None,
        domains,
        confirm,
        contact=contact,
        runtime=runtime,
        schema=schema,
        wording=wording,
        audience=audience,
    )
    if today := trials.today:
        agent.today, agent.now = lambda: today, None
    if database is None:
        typer.echo("No `database` is given, so the model's own tables are tested.", err=True)
    failed = 0
    for number, trial in enumerate(trials.conversations, 1):
        exchanges, name = run(trial, agent), trial.name or f"conversation {number}"
        if not exchanges[-1].differences:
            print(f"ok      {name}")
            continue
        failed += 1
        print(f"FAILED  {name}, turn {len(exchanges)}")
        for exchange in exchanges:
            print(f"          you> {exchange.message}\n          bot> {exchange.reply}")
        print("".join(f"        ! {line}\n" for line in exchanges[-1].differences))
    print(f"{len(trials.conversations) - failed} passed, {failed} failed")
    raise typer.Exit(1 if failed else 0)

"""`uniconv review`"""

import json
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from uniconv_hf.cli.options import Json, SchemaFile, StoreArgument, check_writable
from uniconv_hf.errors import UniConvError

if TYPE_CHECKING:
    from uniconv_hf.serve.conversations import StoredTurn, Troubles

_EXAMPLES = 3


class Example(NamedTuple):
    conversation: str
    turn: int
    earlier: str
    """The user's message before it."""
    user: str
    reply: str


def review(
    store: StoreArgument,
    output: Annotated[Path | None, typer.Option(help="A folder to write their conversations to, for training.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many groups to list.")] = 50,
    as_json: Json = False,
    database: Annotated[
        str | None, typer.Option(envvar="UNICONV_DATABASE", help="The tables that were served, to export as well.")
    ] = None,
    schema: SchemaFile = None,
) -> None:
    """List the turns that were unclear, matched nothing, were corrected or were handed off, the commonest first."""
    from uniconv_hf.serve.store import open_store

    file = output.expanduser() / "train.jsonl" if output else None
    if file and file.exists():
        raise UniConvError(f"{file} exists already, and may hold your corrections; give another folder.")
    if file:
        check_writable(file, "the conversations")
    if file and database:
        _export_tables(database, schema, file.parent)
    groups, lines = defaultdict[tuple[str, str], list[Example]](list), []
    with closing(open_store(store, "reading")) as opened:
        total, unnoted = opened.counts()
        for id, turns in opened.reviewed():
            lines += [_line(id, turns)] if file else []
            for at, (turn, troubles) in enumerate(turns):
                example = Example(id, turn.number, turns[at - 1][0].user if at else "", turn.user, turn.reply)
                for key in ((kind, subject) for kind, subjects in troubles.items() for subject in subjects):
                    groups[key].append(example)
    ranked = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    if as_json:
        listed = [{"kind": k, "about": s, "turns": [e._asdict() for e in own]} for (k, s), own in ranked[:limit]]
        print(json.dumps(listed, indent=2))
    else:
        for (kind, subject), examples in ranked[:limit]:
            _print_group(kind, subject, examples)
    notes = [f"{len({e for own in groups.values() for e in own}):,} of {total:,} turn(s) went wrong."]
    notes += [f"{len(ranked) - limit:,} more group(s) need a higher --limit."] * (len(ranked) > limit)
    notes += [f"{unnoted:,} were stored by a release that did not note this, and are not judged."] * bool(unnoted)
    if file and lines:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.write_text("".join(lines), encoding="utf-8")
        notes.append(f"Wrote {len(lines):,} conversation(s) to {file}. The states are the model's own: correct them.")
    typer.echo(" ".join(notes), err=as_json)


def _export_tables(database: str, schema: Path | None, folder: Path) -> None:
    """With the whole schema, as training infers nothing that a builder's own leaves out."""
    from uniconv_hf.models.folder import TABLES
    from uniconv_hf.tables import Database
    from uniconv_hf.tables.stated import SCHEMA_FILE

    if taken := next((path for path in (folder / SCHEMA_FILE, folder / TABLES) if path.exists()), None):
        raise UniConvError(f"{taken} exists already; give another folder.")
    tables = Database.open(database, schema_file=schema)
    tables.save(folder / TABLES)
    tables.schema.save(folder / SCHEMA_FILE)


def _print_group(kind: str, subject: str, examples: list[Example]) -> None:
    from uniconv_hf.agent.troubles import CORRECTED

    lines = [f"{len(examples):>4}  {kind}: {subject}"]
    for example in list({example.user: example for example in examples}.values())[:_EXAMPLES]:
        lines += [f"      {example.conversation}, turn {example.turn}"]
        lines += [f"        you> {text}" for text in [example.earlier] * (kind == CORRECTED) + [example.user] if text]
        lines += [f"        bot> {example.reply}"]
    for line in lines:
        print("".join(mark if mark.isprintable() else " " for mark in line))


def _line(id: str, turns: "list[tuple[StoredTurn, Troubles]]") -> str:
    own = [{"user": t.user, "state": t.state, "system": t.reply} | ({"review": n} if n else {}) for t, n in turns]
    return json.dumps({"id": id, "turns": own}, ensure_ascii=False) + "\n"

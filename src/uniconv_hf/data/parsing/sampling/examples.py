"""Draws examples from phrasings/questions.yaml: chooses the tables, puts a program's clauses in order, adds slips."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import yaml

from uniconv_hf.data.parsing.example import Example, Invented
from uniconv_hf.data.parsing.notation import as_written, quoted
from uniconv_hf.data.parsing.sampling.columns import Subject, Unfit, in_plural, subjects_of
from uniconv_hf.data.parsing.sampling.grammar import Expansion, Wording, read_rule
from uniconv_hf.data.parsing.written import written_examples
from uniconv_hf.data.reading.phrasings import read_phrasings
from uniconv_hf.data.typing_noise import typo
from uniconv_hf.query.program import WITHOUT_QUERY
from uniconv_hf.query.tree import Query
from uniconv_hf.reading import Context, Intent

_CLAUSES = "compare select where check group having order limit place per pick drop any unknown topic".split()
_VALUE = re.compile(r"⟦(\d+)⟧")
_FEWEST_COLUMNS = 3
_TYPO_RATE = 0.08


def sampled_examples(
    phrasings_folder: Path, databases: Sequence[Invented], count: int, rng: Random
) -> Iterator[Example]:
    """They are about the folder's own tables, and about `databases`."""
    file = yaml.load((phrasings_folder / "questions.yaml").read_bytes(), yaml.BaseLoader)
    rules = {name: read_rule(text) for name, text in file["rules"].items()}
    singles, _ = read_phrasings(*sorted(phrasings_folder.glob("*.txt"), key=lambda file: file.name != "tables.txt"))
    groups = [subjects_of(Invented({name: table}), file) for name, table in singles.items()]
    # Only these tables lend their words, since their labels are all plain English.
    lenders = [subject for group in groups for subject in group.values()]
    groups += [subjects_of(database, file) for database in (*_written_databases(phrasings_folder), *databases)]
    choices = [[_with_links(one, group) for one in group.values() if _is_wide(one)] for group in groups]
    choices = [choice for choice in choices if choice]
    subjects = [tables["self"][0] for choice in choices for tables in choice]
    spare_cells: dict[str, list[str]] = {}
    for column in (column for subject in subjects for column in subject.columns.get("word", [])):
        spare_cells.setdefault(column.words["label"][0], []).extend(column.cells)
    # The kind is drawn before the table, so that one that few tables fit keeps its share.
    for kind in rng.choices(list(file["shares"]), [float(share) for share in file["shares"].values()], k=count):
        example = None
        while example is None:
            tables = {role: rng.choice(some) for role, some in rng.choice(rng.choice(choices)).items() if some}
            tables["other"] = rng.choice(lenders)
            with suppress(Unfit):
                example = _example(kind, Expansion(rules, tables, spare_cells, rng), tables["self"], rng)
        example.check()
        yield example


def _written_databases(folder: Path) -> list[Invented]:
    written = (example.tables for file in sorted(folder.glob("programs/*.txt")) for example in written_examples(file))
    return [database for database in dict.fromkeys(written) if isinstance(database, Invented)]


def _is_wide(subject: Subject) -> bool:
    return len({column for columns in subject.columns.values() for column in columns}) >= _FEWEST_COLUMNS


def _with_links(subject: Subject, group: dict[str, Subject]) -> dict[str, list[Subject]]:
    """Tables that two links join are left out, as no wording says which link is meant."""
    ends = [(link.source.table, link.target.table) for link in subject.database.links]
    ends = [pair for pair in ends if ends.count(pair) + ends.count(pair[::-1]) == 1]
    return {
        "self": [subject],
        "up": [group[target] for source, target in ends if source == subject.name],
        "down": [group[source] for source, target in ends if target == subject.name],
    }


def _example(kind: str, expansion: Expansion, subject: Subject, rng: Random) -> Example:
    wording = expansion("question" if kind == "unrelated" else kind)
    before = expansion("earlier").meaning if kind == "unrelated" else wording.before
    message, values = _typed(wording, expansion, rng)
    previous = None
    if before:
        earlier = _program(before, "new", subject)
        previous = as_written(_VALUE.sub(lambda found: f"[{expansion.values[int(found[1])]}]", earlier)).query
    program = _program(wording.meaning, "same" if wording.before else "new", subject)
    context = Context.START if previous is None else Context.OFFER if previous.limit == 1 else Context.LIST
    example = Example(
        subject.database, message, _VALUE.sub(lambda found: values[int(found[1])], program), previous, context
    )
    if program == "none":
        return replace(example, clauses=((0, frozenset((Intent.HELP, Intent.THANKS, Intent.BYE))),))
    return _after_another(example, subject) if kind == "unrelated" else example


def _after_another(example: Example, subject: Subject) -> Example:
    """Without the table's noun or a row's name, a question would lean on the one before."""
    if example.program == "cannot":
        return example
    if any(
        f"where {subject.name}.{name.field.column} is" in example.program for name in subject.columns.get("name", [])
    ):
        return example
    if not any(form.lower() in example.message.lower() for noun in subject.nouns for form in (noun, in_plural(noun))):
        raise Unfit
    if (
        _is_search(example.previous)
        and _is_search(example.query)
        and re.search(" (where|order|unknown) ", example.program)
    ):
        return replace(example, program=example.program.replace("new", "either", 1))
    return example


def _is_search(query: Query | None) -> bool:
    return query is not None and not (query.select or query.groups or query.per)


def _program(meaning: str, scope: str, subject: Subject) -> str:
    if meaning in WITHOUT_QUERY:
        return meaning
    clauses: dict[str, list[str]] = {}
    clause, depth = "", 0
    for token in meaning.split():
        depth += (token == "(") - (token == ")")
        if token == "new":
            scope = token
        elif token in _CLAUSES and not depth:
            clauses.setdefault(clause := token, [])
        elif clause:
            clauses[clause].append(token)
    stated = [" ".join((one, *clauses[one])) for one in _CLAUSES if clauses.get(one) or one == "compare" in clauses]
    return " ".join((scope, f"@{subject.name}", *stated)).replace(" where )", " )")


def _typed(wording: Wording, expansion: Expansion, rng: Random) -> tuple[str, list[str]]:
    """The message, and how a program points at each value."""
    words = re.sub(r" (?=[,?.:!])", "", " ".join(wording.words.split())).strip(" ,").replace("and and", "and")
    style, is_careless = rng.random(), rng.random() < _TYPO_RATE
    if style < 0.3:
        words = re.sub(r"(?<=[a-z])'(?=[a-z])", "" if style < 0.15 else "'", words.rstrip("?."))
    elif style > 0.6 and words[-1] not in "?.!":
        words += "?" if re.match(r"(wh|how|(is|are|do|does|can|could|any|has|have)\b)", words) else "." * (style > 0.8)
    message, spans = "", {}
    for at, piece in enumerate(_VALUE.split(words)):
        if at % 2:
            text = expansion.values[int(piece)]
            message = re.sub(r"\ba $", "an ", message) if text[0] in "aeioAEIO" else message
            spans[int(piece)] = len(message), len(message) + len(text)
        else:
            text = re.sub(r"\ba (?=[aeio])(?!one)", "an ", re.sub(r"\ba (?=[a-z]+[^\Wsu]s\b)", "", piece))
            if is_careless:
                text = re.sub("[a-z]{5,}", lambda word: typo(word[0], rng) if rng.random() < 0.3 else word[0], text)
        message += text
    if message.isascii() or len(message.lower()) == len(message):
        message = message.lower() if style < 0.45 else message[0].upper() + message[1:] if style > 0.6 else message
    return message, [
        quoted(message, *spans[number]) if number in spans else f"{{{text}}}"
        for number, text in enumerate(expansion.values)
    ]

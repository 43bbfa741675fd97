"""Loads a corpus in any of the formats that `--data` takes, and adds its targets through a cache keyed by content."""

import hashlib
import logging
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePosixPath

from pydantic import TypeAdapter, ValidationError

from uniconv_hf.cache import cache_folder
from uniconv_hf.data import oov
from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.delexicalise import Delexicaliser
from uniconv_hf.data.mentions import untabled_names
from uniconv_hf.data.multiwoz import read_multiwoz
from uniconv_hf.data.own.assembly import assemble
from uniconv_hf.data.own.convlab import DIALOGUES, read_convlab
from uniconv_hf.data.own.jsonl import SPLIT_NAMES, read_jsonl
from uniconv_hf.data.own.schema_guided import PART, read_schema_guided
from uniconv_hf.data.sources import OFFICIAL, locate, member_names, unpacked
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import PLACEHOLDER, split_sentences
from uniconv_hf.schema import COUNT
from uniconv_hf.tables import Database

logger = logging.getLogger(__name__)

_READERS = {"jsonl": read_jsonl, "convlab": read_convlab, "schema_guided": read_schema_guided}
OWN_FORMATS = tuple(_READERS)
_PACKAGE = Path(__file__).parents[1]
_DIALOGUES = TypeAdapter(list[Dialogue])
_MARKS = {"uniconv.json": "prepared", DIALOGUES: "convlab", "data.json": "multiwoz"}
_MARKS |= {f"{name}.jsonl": "jsonl" for name in SPLIT_NAMES}


def load_corpus(source: str | Path, config: str | None = None, seed: int = 0) -> Corpus:
    """Reads an archive, a folder or an official name, and refuses data with errors. `config` is such as `oov_70`."""
    corpus = read_corpus(source, config, seed)
    if errors := [problem.message for problem in corpus.problems if problem.is_error]:
        more = f" `uniconv check` lists all {len(errors)} errors." if errors[1:] else ""
        raise UniConvError(errors[0] + more)
    if corpus.problems:
        logger.warning("The data has %d warning(s), which `uniconv check` lists.", len(corpus.problems))
    return corpus


def read_corpus(source: str | Path, config: str | None = None, seed: int = 0) -> Corpus:
    """A prepared folder has its own seed."""
    ratio = None if config in (None, oov.DEFAULT_CONFIG) else oov.config_ratio(str(config))
    path, kind, inner = _identify(source)
    recorded: dict[str, list[str]] = {}
    if kind == "multiwoz":
        corpus = read_multiwoz(path)
    else:
        with unpacked(path) as folder:
            if kind == "prepared":
                from uniconv_hf.data.prepared import read_prepared

                corpus, manifest = read_prepared(folder / inner)
                recorded = manifest.withheld
            else:
                corpus = _read_own(kind, folder / inner, shown=path / inner, name=Path(source).resolve().stem)
    has_states = any(turn.state for split in corpus.splits.values() for dialogue in split for turn in dialogue.turns)
    if not (has_states or any(problem.is_error for problem in corpus.problems)):
        raise UniConvError(f"No turn in {source} has a state, so there is nothing to track; label some values.")
    if ratio is None:
        return corpus
    words = recorded.get(oov.config_name(ratio))
    return withhold(corpus, oov.withheld_words(corpus, ratio, seed) if words is None else words)


def withhold(corpus: Corpus, words: list[str]) -> Corpus:
    fingerprint = hashlib.sha256(" ".join([corpus.fingerprint, *words]).encode()).hexdigest()
    return replace(corpus, withheld=frozenset(words), fingerprint=fingerprint)


def data_format(source: str | Path) -> str:
    """`multiwoz`, `prepared`, or one of `OWN_FORMATS`, without reading the data or downloading an official name."""
    return "multiwoz" if str(source).lower() in OFFICIAL and not Path(source).exists() else _identify(source)[1]


def _identify(source: str | Path) -> tuple[Path, str, PurePosixPath]:
    """The archive or folder, its format, and the folder within it. The file nearest the top decides."""
    path = locate(source)
    if path.is_file() and path.name.lower() in _MARKS:
        path = path.parent
    members = [PurePosixPath(name.replace("\\", "/")) for name in member_names(path)]
    marks = [(len(m.parts), m.parent, _MARKS[m.name.lower()]) for m in members if m.name.lower() in _MARKS]
    marks += [
        (len(m.parts), m.parent.parent, "schema_guided") for m in members if PART.fullmatch(m.name) and m.parts[1:]
    ]
    marks.sort()
    if not marks and path.is_dir() and (path / "data.zip").is_file():  # As in ConvLab-3's repository.
        return _identify(path / "data.zip")
    if not marks:
        raise UniConvError(
            f"{path} has no train.jsonl, no dialogues.json, no data.json and no train/dialogues_001.json; "
            "see docs/own-data.md."
        )
    if rivals := [inner for depth, inner, _ in marks if depth == marks[0][0] and inner != marks[0][1]]:
        raise UniConvError(f"{path} holds both {marks[0][1]} and {rivals[0]}; give a place with only one corpus.")
    kinds = [kind for _, inner, kind in marks if inner == marks[0][1]]
    return path, "jsonl" if "jsonl" in kinds else kinds[0], marks[0][1]


def _read_own(kind: str, folder: Path, shown: Path, name: str) -> Corpus:
    """Messages name an archive's files as `shown`, not where they were unpacked."""
    try:
        corpus = assemble(_READERS[kind](folder), name)
    except UniConvError as error:
        raise UniConvError(str(error).replace(str(folder), str(shown))) from None
    problems = [replace(p, message=p.message.replace(str(folder), str(shown))) for p in corpus.problems]
    return replace(corpus, problems=problems)


def with_targets(corpus: Corpus, split: str, limit: int | None = None) -> list[Dialogue]:
    """A split's dialogues with what the generator learns from: each turn's template and its state's match counts."""
    dialogues = [dialogue for dialogue in corpus.split(split) if dialogue.turns][:limit]
    key = hashlib.sha256((corpus.fingerprint + corpus.schema.model_dump_json() + code_fingerprint()).encode())
    cached = cache_folder() / f"{split}-{len(dialogues)}-{key.hexdigest()[:32]}.json"
    try:
        return _DIALOGUES.validate_json(cached.read_bytes())
    except (FileNotFoundError, ValidationError):
        dialogues = list(map(target_maker(corpus), dialogues))
    with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
        written = Path(folder) / cached.name
        written.write_bytes(_DIALOGUES.dump_json(dialogues))
        written.replace(cached)
    return dialogues


def target_maker(corpus: Corpus) -> Callable[[Dialogue], Dialogue]:
    database = Database(corpus.tables, corpus.schema)
    delexicaliser = Delexicaliser(database, untabled_names(corpus.splits.get("train", []), database))
    return partial(_add_targets, database=database, delexicaliser=delexicaliser)


@cache
def code_fingerprint() -> str:
    """Covers the code that prepares a corpus, so that a change to it leaves nothing stale in a cache."""
    files = (
        file
        for pattern in ("*.py", "data/**/*.py", "tables/*.py", "language/*.py")
        for file in sorted(_PACKAGE.glob(pattern))
    )
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _add_targets(dialogue: Dialogue, database: Database, delexicaliser: Delexicaliser) -> Dialogue:
    turns = []
    for turn in dialogue.turns:
        template = None
        if turn.system and turn.domain:
            template = delexicaliser.template(turn.system, turn.domain, turn.state, turn.booked.get(turn.domain, []))
            # A sentence with a value of another domain could never be filled, so it is not worth learning.
            fillable = {COUNT, *database.schema.domains[turn.domain].slots}
            sentences = [s for s in split_sentences(template) if fillable.issuperset(PLACEHOLDER.findall(s))]
            template = " ".join(sentences) or None
        turns.append(replace(turn, template=template, counts=database.counts(turn.state)))
    return replace(dialogue, turns=turns)

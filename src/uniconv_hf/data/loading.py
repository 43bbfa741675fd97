"""Loads a corpus for training or scoring, through a cache that is keyed by content."""

import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.delexicalise import Delexicaliser
from uniconv_hf.data.multiwoz import read_multiwoz
from uniconv_hf.data.sources import cache_folder
from uniconv_hf.database import Database
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.schema import COUNT
from uniconv_hf.text import PLACEHOLDER, split_sentences

_PACKAGE = Path(__file__).parents[1]
_READERS = ("data/multiwoz*.py", "data/mentions.py", "data/delexicalise.py", "data/loading.py")
_DIALOGUES = TypeAdapter(list[Dialogue])


def load_corpus(source: str | Path) -> Corpus:
    """Reads an archive, a folder or an official name."""
    return read_multiwoz(source)


def with_targets(corpus: Corpus, split: str, limit: int | None = None) -> list[Dialogue]:
    """A split's dialogues with what the generator learns from: each turn's template and its state's match counts."""
    dialogues = [dialogue for dialogue in corpus.split(split) if dialogue.turns][:limit]
    cached = cache_folder() / f"{split}-{len(dialogues)}-{_cache_key(corpus)}.json"
    try:
        return _DIALOGUES.validate_json(cached.read_bytes())
    except (FileNotFoundError, ValidationError):
        database = Database(corpus.tables, corpus.schema)
        delexicaliser = Delexicaliser(database)
        dialogues = [_add_targets(dialogue, database, delexicaliser) for dialogue in dialogues]
    with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
        partial = Path(folder) / cached.name
        partial.write_bytes(_DIALOGUES.dump_json(dialogues))
        partial.replace(cached)
    return dialogues


def _cache_key(corpus: Corpus) -> str:
    """Covers the corpus and the code that prepares it, so that neither can change and leave stale targets."""
    digest = hashlib.sha256((corpus.fingerprint + corpus.schema.model_dump_json()).encode())
    for pattern in ("dialogue.py", "schema.py", "text.py", "times.py", *_READERS, "database/*.py"):
        for file in sorted(_PACKAGE.glob(pattern)):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:32]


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

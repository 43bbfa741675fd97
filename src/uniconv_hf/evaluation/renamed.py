"""A corpus whose venues all have invented names, to measure how a model copes with names that it has never seen."""

from dataclasses import replace
from random import Random

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.mentions import Lexicon
from uniconv_hf.data.renaming import invent_word, rename
from uniconv_hf.tables import Database


def rename_venues(corpus: Corpus, split: str, seed: int = 0) -> Corpus:
    """Gives every venue two or three invented words, in the tables, the split's text, its labels and its goals."""
    schema, rng = corpus.schema, Random(f"venues {seed}")
    names: dict[str, str] = {}
    tables = dict(corpus.tables)
    for domain, rows in corpus.tables.items():
        key = str(schema.domains[domain].key)
        if schema.slot(domain, key).kind == "name":
            for row in rows:
                names.setdefault(
                    schema.spelling(row[key]), " ".join(invent_word(rng) for _ in range(rng.choice((2, 3))))
                )
            tables[domain] = [row | {key: names[schema.spelling(row[key])]} for row in rows]
    lexicon = Lexicon.of(Database(corpus.tables, schema))
    dialogues = []
    for dialogue in corpus.split(split):
        goals = dialogue.goals and {
            domain: replace(
                goal, constraints={s: names.get(schema.spelling(v), v) for s, v in goal.constraints.items()}
            )
            for domain, goal in dialogue.goals.items()
        }
        dialogues.append(replace(rename(dialogue, names, lexicon, schema), goals=goals))
    return replace(corpus, tables=tables, splits={split: dialogues})

"""Trains the packaged reader, and writes it to OUTPUT/reader. Run it again to go on from its last checkpoint."""

import argparse
import logging
from pathlib import Path
from random import Random

import torch

from uniconv_hf.data.multiwoz import read_multiwoz
from uniconv_hf.data.reading.composing import Composer, as_written, mistyped
from uniconv_hf.data.reading.frames import Frames
from uniconv_hf.data.reading.lesson import Lesson, answer_words, yes_words
from uniconv_hf.data.reading.multiwoz import multiwoz_lessons
from uniconv_hf.data.reading.phrasings import read_phrasings, read_synonyms
from uniconv_hf.data.reading.sgd import sgd_lessons, sgd_synonyms
from uniconv_hf.data.reading.utterances import clinc_lessons, nlupp_lessons, restaurant8k_lessons, with_a_cell
from uniconv_hf.models.reader.modeling import ReaderForUnderstanding
from uniconv_hf.training.reader.run import ReaderSettings, new_reader, phrase_targets, train_reader

PHRASINGS = Path(__file__).parents[1] / "phrasings"
SHARES = {"phrasings": 56, "frames": 11, "multiwoz": 14, "sgd": 8, "clinc": 5.5, "restaurant8k": 5, "nlupp": 0.5}
COMMON_WORDS = slice(2000, 9000)
"""The part of BERT's vocabulary, which is in order of frequency, whose embeddings are held in place."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="Holds MultiWOZ_2.1.zip, sgd.zip and utterances.zip.")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--init", help="A reader to go on from.")
    parser.add_argument("--steps", type=int, default=ReaderSettings.steps)
    parser.add_argument("--learning-rate", type=float, default=ReaderSettings.learning_rate)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("uniconv_hf").setLevel(logging.INFO)
    rng, utterances = Random(options.seed), options.data / "utterances.zip"
    torch.manual_seed(options.seed)

    files = sorted(PHRASINGS.glob("*.txt"), key=lambda file: (file.stem != "tables", file.stem != "subjects", file))
    (tables, phrasings), synonyms = read_phrasings(*files), read_synonyms(PHRASINGS / "synonyms.tsv")
    multiwoz = read_multiwoz(options.data / "MultiWOZ_2.1.zip")
    town = [tables[domain] for domain in multiwoz.schema.domains]
    corpora = {
        "multiwoz": list(multiwoz_lessons(multiwoz.split("train"), multiwoz.schema, tables)),
        "sgd": list(sgd_lessons(options.data / "sgd.zip")),
        "clinc": list(clinc_lessons(utterances, tables["restaurant"], town * 60 + list(tables.values()), rng)),
        "restaurant8k": list(restaurant8k_lessons(utterances, tables["restaurant"])),
        "nlupp": list(nlupp_lessons(utterances, tables["hotel"])),
    }
    emphasised = [phrasing for phrasing in phrasings if phrasing.context in ("need", "failed", "propose", "cancel")]
    emphasised += [phrasing for phrasing in phrasings if phrasing.table not in town]
    compose, frames = Composer(phrasings + emphasised, synonyms, rng), Frames(PHRASINGS / "frames.yaml", phrasings, rng)

    def draw() -> Lesson:
        [source] = rng.choices(list(SHARES), list(SHARES.values()))
        if source not in corpora:
            return mistyped(compose(frames() if source == "frames" else None), rng)
        lesson = rng.choice(corpora[source])
        return mistyped(with_a_cell(lesson, rng) if source == "clinc" and rng.random() < 0.15 else lesson, rng)

    model, processor = new_reader(options.encoder)
    vocabulary = sorted(processor.tokenizer.get_vocab().items(), key=lambda entry: entry[1])
    columns = [text.lower() for t in tables.values() for f in t.fields.values() for text in f.labels + f.cells]
    words = [word for word, _ in vocabulary[COMMON_WORDS] if word.isalpha()]
    for cell, others in sgd_synonyms(options.data / "sgd.zip").items():
        synonyms[cell] = [*synonyms.get(cell, ()), *others]
    moved, kept = phrase_targets(model, processor, synonyms, words + columns)
    own = {text: kept[text] for text in (*synonyms, *columns) if text in kept}
    known = {cell.lower() for table in town for field in table.fields.values() for cell in (*field.cells, *table.nouns)}
    near = {word: moved[word] for cell in sorted(known) for word in synonyms.get(cell, ()) if word in moved}
    model = ReaderForUnderstanding.from_pretrained(options.init) if options.init else model
    written = [*map(as_written, phrasings * 2), *corpora["multiwoz"], *corpora["sgd"]]
    model.config.answer_words, model.config.yes_words = answer_words(written), yes_words(written)
    settings = ReaderSettings(steps=options.steps, learning_rate=options.learning_rate, seed=options.seed)
    train_reader(model, processor, draw, [moved, moved, near, kept, own], options.output, settings, rng)


if __name__ == "__main__":
    main()

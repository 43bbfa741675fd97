"""The successor of a `datasets` loading script: a builder with the configs of `uniconv prepare`."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets

from uniconv_hf.data import oov, rows
from uniconv_hf.data.loading import code_fingerprint, load_corpus


class DialogueBuilder(datasets.GeneratorBasedBuilder):
    """`data` is anything that `--data` takes."""

    BUILDER_CONFIGS = [  # noqa: RUF012 (the library's own convention)
        datasets.BuilderConfig(name, version=datasets.Version("1.0.0"))
        for name in (oov.DEFAULT_CONFIG, *map(oov.config_name, oov.RATIOS))
    ]
    DEFAULT_CONFIG_NAME = oov.DEFAULT_CONFIG

    def __init__(self, data: str | Path, config_name: str = oov.DEFAULT_CONFIG, seed: int = 0, **kwargs: Any) -> None:
        self._corpus = load_corpus(data, config_name, seed)
        # `datasets` would otherwise serve an earlier corpus's rows from its cache.
        content = hashlib.sha256(f"{self._corpus.fingerprint} {code_fingerprint()}".encode()).hexdigest()[:32]
        super().__init__(config_name=config_name, hash=content, **kwargs)

    def _info(self) -> datasets.DatasetInfo:
        columns = rows.DIALOGUE_COLUMNS if self.config.name == oov.DEFAULT_CONFIG else rows.TURN_COLUMNS
        description = f"{self._corpus.name}; withheld words: {' '.join(sorted(self._corpus.withheld)) or 'none'}"
        return datasets.DatasetInfo(description=description, features=datasets.Features.from_arrow_schema(columns))

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        splits = [split for split in self._corpus.splits if next(self._generate_examples(split), None)]
        return [datasets.SplitGenerator(split, {"split": split}) for split in splits]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, rows.Record]]:
        if self.config.name == oov.DEFAULT_CONFIG:
            yield from enumerate(rows.dialogue_rows(self._corpus, split))
        else:
            yield from enumerate(rows.turn_rows(self._corpus, split, self._corpus.withheld))

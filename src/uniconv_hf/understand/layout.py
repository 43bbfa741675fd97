"""One message with its tables and the previous query, laid out as the parser's sequence of positions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from uniconv_hf.language.function_words import FUNCTION_WORDS
from uniconv_hf.language.text import Word
from uniconv_hf.models.parser.inputs import (
    FEATURES,
    FOUND,
    FOUND_OF_TABLE,
    FROM_WORD,
    TO_WORD,
    Positions,
    Relation,
    Trait,
)
from uniconv_hf.query.following import query_tokens
from uniconv_hf.query.program import KEYWORDS, Table, Token, Value
from uniconv_hf.query.tree import Field, Query
from uniconv_hf.understand.candidates import words_within
from uniconv_hf.understand.catalogue import Catalogue, Node

_KEYWORD_NUMBERS = {keyword: number for number, keyword in enumerate(KEYWORDS)}
_MAX_PREVIOUS_TOKENS = 48
_USES = {"select": Trait.WAS_SELECTED, "where": Trait.WAS_FILTERED, "group": Trait.WAS_GROUPED}
_USES |= {"order": Trait.WAS_ORDERED}
_BY_DISTANCE = np.array(
    [Relation[name] for name in "FAR_BEFORE BEFORE_2 BEFORE SELF AFTER AFTER_2 FAR_AFTER".split()], np.int64
)
_BY_ORDER = np.array([Relation[name] for name in "EARLIER_TOKEN LAST_TOKEN SELF NEXT_TOKEN LATER_TOKEN".split()])


class Descriptions:
    """The vectors by which the parser knows tables and columns. Each is made once, and kept as long as its node."""

    def __init__(
        self, embed: Callable[[Sequence[str]], np.ndarray], spell: Callable[[Sequence[Sequence[str]]], np.ndarray]
    ) -> None:
        self._embed, self._spell, self._known = embed, spell, WeakKeyDictionary[Node, np.ndarray]()

    def __call__(self, nodes: Sequence[Node]) -> np.ndarray:
        """[3, nodes, D]: the `labels`, `spellings` and `cells` of `Positions`."""
        if new := [node for node in nodes if node not in self._known]:
            labels = [node.labels[0] for node in new]
            spelt = self._spell([[label] for label in labels]), self._spell([node.examples for node in new])
            self._known.update(zip(new, np.stack([self._embed(labels), *spelt], 1), strict=True))
        return np.stack([self._known[node] for node in nodes], 1)


@dataclass(frozen=True, eq=False)
class Layout:
    message: str
    words: Sequence[Word]
    catalogue: Catalogue
    candidates: np.ndarray
    """[words, nodes]"""
    previous: Query | None = None
    asked: Field | None = None

    @cached_property
    def earlier(self) -> list[Token]:
        """The previous query's tokens, less any column that has gone since."""
        tokens = query_tokens(self.previous) if self.previous else ()
        kept = [token for token in tokens if isinstance(token, str | Value) or token in self.catalogue.places]
        return kept[:_MAX_PREVIOUS_TOKENS]

    @cached_property
    def first_node(self) -> int:
        return 1 + len(self.words)

    @cached_property
    def first_earlier(self) -> int:
        return self.first_node + len(self.catalogue.nodes)

    def __len__(self) -> int:
        return self.first_earlier + len(self.earlier)

    def numbers(self, tokens: Sequence[Token], size: int) -> Iterator[int]:
        """A program as the decoder writes it, in a batch that is padded to `size` positions."""
        for token in tokens:
            if isinstance(token, str):
                yield _KEYWORD_NUMBERS[token]
            elif not isinstance(token, Value):
                yield len(KEYWORDS) + self.first_node + self.catalogue.places[token]
            elif token.span is None:
                yield len(KEYWORDS) + self.first_earlier + self.earlier.index(token)
            else:
                run = self.words_of(token.span)
                yield from (len(KEYWORDS) + 1 + run[0], len(KEYWORDS) + size + 1 + run[-1])

    def words_of(self, span: tuple[int, int]) -> list[int]:
        return words_within(self.words, *span)

    def pointed_at(self, position: int) -> Table | Field | Value | None:
        """None for a word, which only starts a value, and for what cannot be pointed at."""
        if position >= self.first_earlier:
            token = self.earlier[position - self.first_earlier]
            return token if isinstance(token, Value) else None
        return self.catalogue.nodes[position - self.first_node].token if position >= self.first_node else None

    def value(self, first: int, last: int) -> Value:
        """Of the words at these positions."""
        start, end = self.words[first - 1].start, self.words[last - 1].end
        return Value(self.message[start:end], (start, end))

    def positions(self, token_words: np.ndarray, describe: Descriptions) -> Positions:
        """Without a batch's dimension. `token_words` has each of the reader's tokens' words, or -1."""
        described, relations = describe(self.catalogue.nodes), self._relations()
        vectors = np.zeros((3, len(self), described.shape[2]), np.float32)
        vectors[:, self.first_node : self.first_earlier] = described
        owners = np.where(token_words < 0, -1, token_words + 1)
        owners[0] = 0
        features, keywords = self._features(), np.zeros(len(self), np.int64)
        use, column = None, 0
        for at, token in enumerate(self.earlier, self.first_earlier):
            if isinstance(token, str):
                keywords[at], use = 1 + _KEYWORD_NUMBERS[token], _USES.get(token, use)
            elif isinstance(token, Value):
                features[at, Trait.VALUE] = 1
                relations[at, column], relations[column, at] = Relation.VALUE_OF, Relation.HAS_VALUE
            else:
                column = self.first_node + self.catalogue.places[token]
                features[column, use or Trait.IN_FOCUS] = 1
                relations[at, column], relations[column, at] = Relation.MENTIONS, Relation.MENTIONED
            features[at, use or Trait.IN_FOCUS] = 1
        return Positions(owners, vectors[0], vectors[1], vectors[2], features, keywords, relations)

    def _features(self) -> np.ndarray:
        features, catalogue = np.zeros((len(self), FEATURES), np.float32), self.catalogue
        features[0, Trait.MESSAGE] = features[self.first_earlier :, Trait.PREVIOUS] = 1
        features[:, Trait.FOLLOWS], features[:, Trait.ONLY_TABLE] = bool(self.earlier), not catalogue.owners.any()
        for at, word in enumerate(self.words, 1):
            is_capital = word.text[0].isupper() and at > 1 and not self.message.isupper()
            features[at, [Trait.WORD, Trait.CAPITAL, Trait.DIGITS, Trait.FUNCTION_WORD]] = (
                True,
                is_capital,
                word.key[:1].isdecimal(),
                word.key in FUNCTION_WORDS,
            )
        for at, node in enumerate(catalogue.nodes, self.first_node):
            features[at, [*node.traits, *[Trait.ASKED] * (node.token == self.asked)]] = 1
        words, nodes = self.candidates.nonzero()
        found, is_table = self.candidates[words, nodes], catalogue.is_table[nodes]
        features[1 + words, np.where(is_table, FOUND_OF_TABLE, FOUND) + found] = 1
        features[self.first_node + nodes, FOUND + found] = 1
        features[self.first_node + catalogue.owners[nodes[~is_table]], FOUND_OF_TABLE + found[~is_table]] = 1
        return features

    def _relations(self) -> np.ndarray:
        relations = np.full((len(self), len(self)), Relation.UNRELATED, np.int64)
        words, nodes = slice(1, self.first_node), slice(self.first_node, self.first_earlier)
        relations[words, words] = _by_offset(len(self.words), _BY_DISTANCE)
        relations[words, nodes], relations[nodes, words] = FROM_WORD + self.candidates, TO_WORD + self.candidates.T
        relations[nodes, nodes] = self.catalogue.relations
        relations[self.first_earlier :, self.first_earlier :] = _by_offset(len(self.earlier), _BY_ORDER)
        return relations


def _by_offset(length: int, relations: np.ndarray) -> np.ndarray:
    places, reach = np.arange(length), len(relations) // 2
    return relations[(places - places[:, None]).clip(-reach, reach) + reach]

"""What one table has to say about a message's words: which are its cells, its columns' labels and its nouns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
from rapidfuzz.distance import OSA

from uniconv_hf.agent.questions import is_detail
from uniconv_hf.language.dates import weekday_of
from uniconv_hf.language.measures import MONEY
from uniconv_hf.language.nouns import plural
from uniconv_hf.language.text import Word, split_words, stem, value_keys
from uniconv_hf.reading import CELLS_SHOWN, Column, Hint, Kind, hint_keys, word_hints
from uniconv_hf.schema import REFERENCE
from uniconv_hf.tables import Database
from uniconv_hf.tables.column import Column as Cells
from uniconv_hf.tables.inference import is_price
from uniconv_hf.tables.words import FILLERS
from uniconv_hf.understand.reader import Reader

_MAX_WORDS = 12
_LIKE_A_NOUN = 0.55
_COMMON_WORDS = 3500
_KINDS = {"place": Kind.PLACE, "boolean": Kind.YESNO, "time": Kind.TIME, "count": Kind.NUMBER, "number": Kind.NUMBER}
_KINDS |= {"date": Kind.DAY, "code": Kind.TEXT, "prose": Kind.TEXT, "name": Kind.NAME}
_SIGN = re.compile(r"[+#]+|-(?!\w)")
FUNCTION_WORDS = FILLERS | frozenset(
    "1 about all also am any anyone anything are as be been but can could did do does else find from get give go had "
    "has have he her here him his how i if im just like list look looking many me more much my need no not now ok "
    "okay ones only other our out please see she should show so some something tell than thank thanks their them then "
    "there these they this those up us want was we were what whats when where which who why will would "
    "arent cant doesnt dont hasnt havent isnt wont yes you your good great nice best "
    "place places spot spots somewhere thing things stuff option options".split()
)
"""A cell that is made of these is not meant wherever they stand."""
_EMPTY_IN_LABELS = FILLERS | frozenset("has number per serves takes offers includes allowed available ok good".split())


@dataclass(frozen=True)
class Spelt:
    """Words of a message that are a whole cell, or an item of one."""

    start: int
    end: int
    columns: tuple[str, ...]
    is_everyday: bool
    """They may well be there for another reason."""


class Catalogue:
    """It holds for one revision of the database."""

    def __init__(self, database: Database, domain: str, reader: Reader) -> None:
        self.database, self.schema, self.domain, self.reader = database, database.schema, domain, reader
        self.spec = spec = database.schema.domains[domain]
        names = [n for n in spec.slots if n != REFERENCE and (is_detail(n, spec) or database.has_cells(domain, n))]
        if domain in database.domains and not database.has_rows(domain):  # A live table may be empty for a while.
            names = [name for name, slot in spec.slots.items() if name != REFERENCE and not slot.hidden]
        self.cells: dict[str, Cells] = {n: database.column(domain, n) for n in names if not is_detail(n, spec)}
        self.columns = {name: self._column(name) for name in names}
        self.labels = {
            name: list(dict.fromkeys([self.schema.label(domain, name), *slot.words, *slot.columns]))
            for name, slot in spec.slots.items()
            if name in self.columns
        }
        prices = [name for name in self.cells if spec.slots[name].unit in MONEY]
        self.price = next((name for name in prices if name in spec.shown), None)
        """Of several amounts of money, the one that "how much" means."""
        if self.price and not any("price" in self.labels[name][0] for name in prices if name != self.price):
            self.labels[self.price] += ["price", "cost"]
        self.label_stems = {name: [_stems(label) for label in labels] for name, labels in self.labels.items()}
        self.nouns = list(dict.fromkeys([*spec.nouns, domain.replace("_", " ")]))
        forms = [form for noun in self.nouns for form in (noun, plural(noun))]
        self.noun_stems = {stem(value_keys(form)[-1]) for form in forms if " to " not in form and value_keys(form)}
        self._vectors: dict[str, np.ndarray] = {}
        self._noun_keys = hint_keys(forms)
        self._label_keys = hint_keys(label for labels in self.labels.values() for label in labels)
        ordered = (Kind.NUMBER, Kind.TIME, Kind.YESNO)
        self.worded = [n for n in self.cells if self.columns[n].kind not in ordered and spec.slots[n].kind != "date"]
        self._spelt = [name for name in self.worded if spec.slots[name].kind != "prose"]
        self.has_calendar = any(
            is_calendar(cells) or self.columns[n].kind == Kind.DAY for n, cells in self.cells.items()
        )
        self.named = [name for name in self._spelt if spec.slots[name].kind != "code"]
        for name, cells in self.cells.items():  # Built now, so that no user waits for an index.
            cells.prepare(
                by_words=name in self.worded and spec.slots[name].kind != "code", by_value=name in self._spelt
            )

    def spelt(self, message: str) -> list[Spelt]:
        """From left to right. Of two that overlap, the longer counts."""
        kept: list[Spelt] = []
        for found in sorted(self._all_spelt(message), key=lambda found: (found.is_everyday, found.start - found.end)):
            if all(found.end <= other.start or other.end <= found.start for other in kept):
                kept.append(found)
        return sorted(kept, key=lambda found: found.start)

    def hints(self, words: list[Word], spelt: list[Spelt]) -> list[Hint]:
        marked = [found for found in spelt if not found.is_everyday]
        in_cells = {at for at, word in enumerate(words) if any(s.start <= word.start < s.end for s in marked)}
        return word_hints([word.key for word in words], in_cells, self._label_keys, self._noun_keys)

    def exact(self, text: str, name: str) -> list[str]:
        """The cells that a text is, also in the plural or the singular, or by a word that the schema gives for them."""
        return self._look_up(_forms(self.schema.spelling(text)), name)

    def is_noun(self, text: str) -> bool:
        keys = value_keys(text)
        return bool(keys) and stem(keys[-1]) in self.noun_stems

    def likeness(self, text: str, name: str) -> float:
        """How much of a column's label, or of another of its names, a text has: from 0 to 1."""
        keys = value_keys(text)
        said = {stem(key) for key in (*keys, *map("".join, pairwise(keys))) if key not in FILLERS}
        return max(sum(_is_among(own, said) for own in label) / len(label) for label in self.label_stems[name])

    def is_label(self, text: str) -> bool:
        """Whether all its words are those of labels and nouns."""
        known = {own for labels in self.label_stems.values() for label in labels for own in label} | self.noun_stems
        is_one = stem("".join(value_keys(text))) in known  # "Live aboard"
        return is_one or all(said in known or self._is_a_slip(said, known) for said in _stems(text))

    def is_rare(self, key: str) -> bool:
        """Whether the reader's vocabulary, which is in order of frequency, has it late or not at all."""
        return (self.reader.processor.tokenizer.token_to_id(key) or _COMMON_WORDS) >= _COMMON_WORDS

    def is_word(self, key: str) -> bool:
        return self.reader.processor.tokenizer.token_to_id(key) is not None

    def is_address(self, name: str) -> bool:
        """Its words are those of streets, which may be any."""
        return "address" in self.columns[name].label

    def holders(self, key: str) -> list[str]:
        """The columns that have a word in some cell, or one that it is a slip for."""
        names = [name for name in self.worded if self.spec.slots[name].kind != "code" and not self.is_address(name)]
        found = [name for name in names if key in self.cells[name].words]
        return found or [name for name in names if not self.is_word(key) and self.cells[name].words.corrected(key)]

    def _is_a_slip(self, said: str, known: set[str]) -> bool:
        return len(said) > 4 and any(
            OSA.distance(said, own) == 1 and own[0] == said[0] for own in known if len(own) > 4
        )

    def nearness(self, text: str, others: list[str]) -> list[float]:
        """The cosine of each with the text."""
        vectors = self.reader.embed([text.lower(), *(other.lower() for other in others)])
        return (vectors[1:] @ vectors[0]).tolist()

    def nearest_cell(self, text: str, name: str) -> tuple[str, float, float, float]:
        """The closest in meaning; its cosine; its lead over the next; and its own cosine with its closest neighbour."""
        cells = list(self.cells[name].spellings.values())
        if name not in self._vectors:
            self._vectors[name] = self.reader.embed([cell.lower() for cell in cells])
        vectors = self._vectors[name]
        cosines = vectors @ self.reader.embed([text.lower()])[0]
        best = int(cosines.argmax())
        second, kinship = (float(np.delete(own, best).max(initial=0.3)) for own in (cosines, vectors @ vectors[best]))
        return cells[best], float(cosines[best]), float(cosines[best]) - second, kinship

    def is_like_a_noun(self, text: str) -> bool:
        """Whether a word only means a row: "flicks" for films."""
        return max(self.nearness(text, [*self.nouns, *map(plural, self.nouns)])) >= _LIKE_A_NOUN

    def _all_spelt(self, message: str) -> Iterator[Spelt]:
        words = [word for word in split_words(message) if word.key]
        for first, start in enumerate(words):
            joined = ""
            for last, end in enumerate(words[first : first + _MAX_WORDS], first):
                joined += end.key
                sign = _SIGN.match(message, end.end)
                for key, stop in ([(joined + sign[0], sign.end())] if sign else []) + [(joined, end.end)]:
                    forms = _forms(self.schema.variant(key))
                    if columns := tuple(name for name in self._spelt if self._look_up(forms, name)):
                        yield Spelt(start.start, stop, columns, self._is_everyday(message, words[first : last + 1]))
                        break

    def _is_everyday(self, message: str, words: list[Word]) -> bool:
        text = message[words[0].start : words[-1].end]
        if text.isupper() and len(text) > 1 and not message.isupper():
            return False
        is_slight = all(w.key in FUNCTION_WORDS or len(w.key) < 2 or w.key.isdecimal() for w in words)
        return (is_slight and len(words) < 3) or (len(words) == 1 and self.is_label(text))

    def _look_up(self, forms: tuple[str, ...], name: str) -> list[str]:
        cells = self.cells[name]
        for key in forms:
            if key in cells.spellings or key in cells.synonyms:
                return [*([cells.spellings[key]] if key in cells.spellings else []), *cells.synonyms.get(key, ())]
        return []

    def _column(self, name: str) -> Column:
        slot, cells = self.spec.slots[name], self.cells.get(name)
        shown = slot.values if cells is None else list(islice(cells.items, 1, 8))
        kind = Kind.NAME if name == self.spec.key else _KINDS.get(slot.kind, Kind.CATEGORY)
        if kind == Kind.CATEGORY and shown and all(weekday_of(cell) is not None for cell in shown):
            kind = Kind.DAY
        elif slot.kind == "text" and cells and not slot.values:
            kind = Kind.NUMBER if cells.is_ordered else kind if slot.tracked else Kind.TEXT
        if slot.unit:
            form = f"{slot.unit}{{}}" if slot.unit in MONEY else f"{{}} {slot.unit}"
            shown = [form.replace("{}", cell) if cell.replace(".", "").isdecimal() else cell for cell in shown]
        usual = {Kind.NUMBER: ["2", "4"], Kind.TIME: ["09:15", "17:40"], Kind.DAY: ["monday", "friday"]}
        shown = ["yes", "no"] if kind == Kind.YESNO else shown or usual.get(kind, [])
        return Column(self.schema.label(self.domain, name), kind, tuple(shown[:CELLS_SHOWN]), cells is None)


def is_calendar(cells: Cells | None) -> bool:
    """Whether a column holds dates or years."""
    if cells is None or cells.slot.kind != "number" or cells.slot.unit:
        return cells is not None and cells.slot.kind == "date"
    ranks, is_money = cells.sorted_ranks, is_price({"label": cells.schema.label(*cells.pair)})
    return len(ranks) > 0 and not is_money and ranks[0] > 1000 and ranks[len(ranks) // 2] > 1700 and ranks[-1] < 2100


def _forms(key: str) -> tuple[str, ...]:
    """A spelling, and those of which it may be the plural, the singular or the adverb."""
    if len(key) < 3 or not key[-1].isalpha():
        return (key,)
    shorter = [key[:-3] + "y"] * key.endswith("ies") + [key.removesuffix(end) for end in ("s", "es", "ly")]
    return (key, *(form for form in shorter if form != key and len(form) > 2), key + "s")


def _stems(text: str) -> set[str]:
    keys = value_keys(text)
    return {stem(key) for key in keys if key not in _EMPTY_IN_LABELS} or set(keys) or {""}


def _is_among(own: str, said: set[str]) -> bool:
    """Also as the start of a longer word, or the other way round: "bed" and "bedroom", "direct" and "director"."""
    return own in said or any(
        (
            min(len(own), len(word)) >= 3
            and (word.startswith(own) or own.startswith(word))
            and word not in FUNCTION_WORDS
        )
        or (min(len(own), len(word)) > 4 and own[:2] == word[:2] and OSA.distance(own, word) == 1)
        for word in said
    )

"""One dialogue's text as tokens and words, and the way back from decoded words to a state."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from uniconv_hf.dialogue import DONTCARE, Ages, Dialogue, State, Turn, flatten, nest
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import Word, split_words
from uniconv_hf.language.times import rewrite_times
from uniconv_hf.models.batch import END, PAD, START, UNKNOWN, Gate
from uniconv_hf.models.vocabulary import Vocabulary
from uniconv_hf.schema import Schema

Messages = Sequence[Mapping[str, str]]

_QUOTES = str.maketrans("‘’`´“”–—", "''''\"\"--")


@dataclass(frozen=True)
class Prior:
    """What is known of the state before a turn."""

    state: State = field(default_factory=dict)
    ages: Ages = field(default_factory=dict)


@dataclass(frozen=True)
class Example:
    """A dialogue as the model reads it. It answers the last exchanges, one for each prior."""

    exchanges: Sequence[tuple[str, str]]
    """Each is the system's last reply and the user's utterance."""
    priors: Sequence[Prior]
    turns: Sequence[Turn] | None = None
    """The labels of the answered exchanges, in training."""
    state: State | None = None
    """The true state of the last exchange, for context-to-text generation."""


class Message(NamedTuple):
    text: str
    words: list[Word]
    """Without punctuation."""
    ids: list[int]
    owners: list[int]
    """Each token's index in `words`, or -1."""


def corpus_exchanges(dialogue: Dialogue) -> list[tuple[str, str]]:
    """Each utterance of a corpus's dialogue, after the reply before it."""
    replies = ["", *(turn.system or "" for turn in dialogue.turns)]
    return [(reply, turn.user) for reply, turn in zip(replies, dialogue.turns, strict=False)]


def exchanges_of(messages: Messages) -> list[tuple[str, str]]:
    """Pairs each user message with the assistant's words before it. A system prompt is no part of the dialogue."""
    exchanges, reply, role = [], "", None
    for message in messages:
        role, content = (message.get("role"), message.get("content")) if isinstance(message, Mapping) else (None, None)
        if role not in ("user", "assistant", "system") or not isinstance(content, str):
            raise UniConvError(f"{message!r} is not a message; give a role (user or assistant) and text as content.")
        if role == "user":
            exchanges.append((reply, content))
            reply = ""
        elif role == "assistant":
            reply = f"{reply} {content}".strip()
    if role != "user":
        raise UniConvError("A conversation must end with the user's message; add one.")
    return exchanges


def read_message(text: str, tokenize: Callable[[str], list[int]], max_tokens: int) -> Message:
    text = rewrite_times(unicodedata.normalize("NFKC", text.translate(_QUOTES)).encode(errors="replace").decode())
    message = Message(text, [], [], [])
    for word in split_words(text):
        ids = tokenize(word.text)
        if len(message.ids) + len(ids) > max_tokens:
            break
        if word.key and ids:
            message.words.append(word)
        message.ids.extend(ids)
        message.owners.extend([len(message.words) - 1 if word.key else -1] * len(ids))
    return message


class Transcript:
    def __init__(self, messages: Sequence[tuple[Message, Message]], marks: tuple[int, int], values: Vocabulary) -> None:
        """`marks` are the ids of [CLS] and [SEP]."""
        self.messages = [message for exchange in messages for message in exchange]
        self.ids: list[int] = []
        self.types: list[int] = []
        self.turns: list[int] = []
        self.owners: list[int] = []
        self.word_ids, self.word_turns = [END, START], [-1, -1]
        self._values = values
        self._unknown: dict[str, int] = {}
        for number, message in enumerate(self.messages):
            turn, speaker = divmod(number, 2)
            opening = [] if speaker else [marks[0]]
            ids = [*opening, *message.ids, marks[1]]
            self.ids += ids
            self.types += [speaker] * len(ids)
            self.turns += [turn] * len(ids)
            owners = [len(self.word_ids) + owner if owner >= 0 else 0 for owner in message.owners]
            self.owners += [0] * len(opening) + owners + [0]
            for word in message.words:
                if word.key not in values.ids:
                    self._unknown.setdefault(word.key, len(values) + len(self._unknown))
            self.word_ids += self.extended_ids([word.key for word in message.words])
            self.word_turns += [turn] * len(message.words)

    def extended_ids(self, keys: Sequence[str]) -> list[int]:
        return [self._values.ids.get(key) or self._unknown.get(key, UNKNOWN) for key in keys]

    def text(self, ids: Sequence[int]) -> str | None:
        """Decoded words as they were last written, accents and all; None if a word is not known at all."""
        if UNKNOWN in ids or PAD in ids:
            return None
        unknown = list(self._unknown)
        keys = [self._values.words[id] if id < len(self._values) else unknown[id - len(self._values)] for id in ids]
        return self._find(keys) or " ".join(self._find([key]) or key for key in keys)

    def _find(self, keys: list[str]) -> str | None:
        for message in reversed(self.messages if keys else []):
            said = [word.key for word in message.words]
            for first in reversed(range(len(said) - len(keys) + 1)):
                if said[first : first + len(keys)] == keys:
                    return message.text[message.words[first].start : message.words[first + len(keys) - 1].end]
        return None


@dataclass(frozen=True)
class StateReader:
    """Turns one dialogue's gates and decoded words into its state."""

    schema: Schema
    transcript: Transcript
    previous: State
    given: State | None

    def read(self, gates: Sequence[int], values: dict[int, list[int]]) -> State:
        """`gates` has an entry for each pair, and `values` for each pair that is updated."""
        state = flatten(self.previous)
        for number, (pair, gate) in enumerate(zip(self.schema.pairs, gates, strict=True)):
            if gate == Gate.UPDATE and (text := self.transcript.text(values[number])) is not None:
                state[pair] = text and self.schema.normalise(*pair, text)
            elif gate in (Gate.DONTCARE, Gate.DELETE):
                state[pair] = DONTCARE if gate == Gate.DONTCARE else ""
        return nest(state)

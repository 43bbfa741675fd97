"""Gives venues and places invented names, in text and labels alike, so that a tracker must copy them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from uniconv_hf.data.mentions import Lexicon
from uniconv_hf.dialogue import Dialogue, State, flatten, nest
from uniconv_hf.schema import NAMED_KINDS, Schema

_ONSETS = "b bl br c ch cl cr d dr f fl g gl gr h j k kr l m n p pl pr qu r s sh sk st t th tr v w wh y z".split()
_VOWELS = "a a e e i i o o u ai ea ee ia oo ou y".split()
_CODAS = [*"b ck d g l ll m n nd ng nt p r rd rn rt s sh st t th x z".split(), *[""] * 16]
_PLACE_ENDINGS = "borough bridge bury by combe dale field ford gate ham haven ley mouth port ton wick worth".split()
_LINKS = ("a", "and", "in", "in the", "of", "of the", "on the", "the", "to", "with")
_ACCENTS = str.maketrans("aeiounc", "àéïöüñç")


def invent_word(rng: Random) -> str:
    syllables = rng.choice((1, 2, 2, 2, 3))
    word = "".join(rng.choice(_ONSETS) + rng.choice(_VOWELS) for _ in range(syllables)) + rng.choice(_CODAS)
    return word if len(word) > 3 else word + rng.choice(_ONSETS) + "a"


def invent_name(rng: Random, kind: str, real_words: Sequence[str] = (), like: str = "") -> str:
    """A venue's or a place's name, of made-up words and `real_words`. It may keep the last word of `like`."""

    def word() -> str:
        chosen = rng.choice(real_words) if real_words and rng.random() < 0.5 else invent_word(rng)
        at = rng.randrange(len(chosen))
        return chosen[:at] + chosen[at].translate(_ACCENTS) + chosen[at + 1 :] if rng.random() < 0.05 else chosen

    if kind == "place":
        town = word() + rng.choice(_PLACE_ENDINGS) if rng.random() < 0.5 else word()
        parts = [town, *(word() for _ in range(rng.choice((0, 0, 0, 1, 1, 1, 2))))]
        return " ".join(rng.sample(parts, len(parts)))
    words = [word() for _ in range(rng.choice((1, 2, 2, 2, 3, 3)))]
    if len(words) > 1 and rng.random() < 0.15:
        words.insert(len(words) - 1, rng.choice(("and", "of", "on the", "de", "and")))
    elif rng.random() < 0.12:
        words[0] += "'s"
    if " " in like and len(words) < 3 and rng.random() < 0.45:
        words.append(like.split()[-1])
    return " ".join(words)


def invent_title(rng: Random, everyday_words: Sequence[str]) -> str:
    """A name such as films, books and courses have, which only its place in the sentence tells from ordinary speech."""
    words = rng.choices(everyday_words, k=rng.choice((1, 1, 2, 2, 2, 2, 3, 3, 4)))
    if len(words) > 1 and rng.random() < 0.3:
        words.insert(rng.randrange(1, len(words)), rng.choice(_LINKS))
    if rng.random() < 0.1:
        words.insert(rng.randint(1, len(words)), str(rng.randint(2, 30)))
    return " ".join(words)


def rename(dialogue: Dialogue, names: Mapping[str, str], lexicon: Lexicon, schema: Schema) -> Dialogue:
    """`names` maps the `schema.spelling` of an old name to the new one."""

    def in_text(text: str) -> str:
        for mention in reversed(list(lexicon.find(text))):
            if new := names.get(schema.spelling(mention.entries[0].value)):
                text = text[: mention.start] + new + text[mention.end :]
        return text

    def in_state(state: State) -> State:
        values = flatten(state)
        for pair, value in values.items():
            if schema.slot(*pair).kind in NAMED_KINDS:
                values[pair] = "|".join(names.get(schema.spelling(option), option) for option in value.split("|"))
        return nest(values)

    turns = [
        replace(
            turn,
            user=in_text(turn.user),
            system=turn.system and in_text(turn.system),
            state=in_state(turn.state),
            spans=turn.spans and [replace(span, value=in_text(span.value)) for span in turn.spans],
        )
        for turn in dialogue.turns
    ]
    return replace(dialogue, turns=turns)


def invent_names(
    dialogue: Dialogue, lexicon: Lexicon, schema: Schema, rng: Random, real_words: Sequence[str]
) -> dict[str, str]:
    """New names for those that a dialogue mentions, except any that its labels hold before its text does."""
    names: dict[str, str] = {}
    unsaid, reply = set(), ""
    for turn in dialogue.turns:
        for mention in lexicon.find(f"{reply} {turn.user}"):
            entry = mention.entries[0]
            if (kind := schema.slot(entry.domain, entry.slot).kind) in NAMED_KINDS:
                names.setdefault(schema.spelling(entry.value), invent_name(rng, kind, real_words, entry.value))
        unsaid |= {schema.spelling(value) for value in flatten(turn.state).values()} - names.keys()
        reply = turn.system or ""
    return {old: new for old, new in names.items() if old not in unsaid}

"""Which of the readings on offer a message picks: by its number, by a yes, or by words that only it has."""

from uniconv_hf.agent.acts import Choose, Openings
from uniconv_hf.language.function_words import FUNCTION_WORDS
from uniconv_hf.language.grammar import parse_positions
from uniconv_hf.language.text import stem, value_keys
from uniconv_hf.reading import Intent
from uniconv_hf.understand.reader import Reading

_AROUND_A_CHOICE = FUNCTION_WORDS | {"number", "option", "choice", "mean", "meant", "yeah", "yep"}
_AGREEING = {Intent.YES, Intent.THANKS, Intent.CHAT, Intent.PICK}


def chosen(message: str, reading: Reading, offer: Choose | Openings) -> int | None:
    keys, count = value_keys(message), len(offer.choices)
    if not {"no", "not", "neither", "none"}.isdisjoint(keys):
        return None
    own = [key for key in keys if key not in _AROUND_A_CHOICE] or [key for key in keys if key == "1"]
    if len(own) == 1 and (places := parse_positions(own[0], count)) and -count <= places[0] < count:
        return places[0] % count
    if count == 1 and Intent.YES in reading.intents and reading.intents <= _AGREEING:
        return 0
    said, offered = set(map(stem, own)), [set(map(stem, value_keys(choice))) for choice in offer.choices]
    fitting = [at for at, words in enumerate(offered) if said and said <= words]
    exact = [at for at in fitting if offered[at] == set(map(stem, keys))]
    return exact[0] if exact else fitting[0] if len(fitting) == 1 and count > 1 else None

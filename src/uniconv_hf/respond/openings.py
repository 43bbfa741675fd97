"""Plain sentences about what is free, and about why something is not."""

from uniconv_hf.agent import acts as a
from uniconv_hf.query.english import listed
from uniconv_hf.respond.describing import Writer
from uniconv_hf.respond.sentence import Sentence


def unavailable(act: a.Unavailable, write: Writer) -> list[Sentence]:
    name = act.obstacle
    if name in ("off", "taken", "none"):
        sentence = f"{name}_one" if act.who else "none_free"
    elif name == "too_small":
        sentence = "too_small_one" if act.who else "too_small"
    else:
        sentence = "places_left" if name == "full" and act.number else name
    when = act.when.removeprefix("at ").removeprefix("on ") if name == "passed" else act.when
    texts = {"who": act.who or "that person", "what": act.what or "that", "when": when, "hours": listed(act.hours)}
    texts |= {"number": str(act.number), "places": "1 place" if act.number == 1 else f"{act.number} places"}
    return [write.say(sentence, **{part: text and write.verbatim(text) for part, text in texts.items()})]


def openings(act: a.Openings, write: Writer) -> list[Sentence]:
    if len(act.choices) == 1:
        name = "opening_unchecked" if act.why == "unchecked" else "opening"
        return [write.say(name, times=write.verbatim(act.choices[0])), write.say("take_opening")]
    times = " ; ".join(write.verbatim(f"({at}) {choice}") for at, choice in enumerate(act.choices, 1))
    name = "openings_all" if act.are_all and act.why == "free" else f"openings_{act.why}"
    return [write.say(name, times=times), write.say("which_opening")]

"""Finds the ways in which a corpus's system asks for each slot, for simulated users to answer in a word."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from uniconv_hf.dialogue import Dialogue, Pair, changes, flatten

Questions = dict[Pair, list[str]]

_OPEN = re.compile(r"\b(what|where|when|which|how many|how long)\b.*\?$")
_NOT_ONE_SLOT = re.compile(r"\w\W+(and|or)\b|\b(else|help|information|about)\b|[\d[]")
_DOUBT = 3
"""Added to a word's count, so that a rare word tells little."""


def corpus_questions(dialogues: Sequence[Dialogue]) -> Questions:
    """Open questions that name no value, under the one slot that the answer filled.

    Users also answer what they were not asked, so a question is kept only if its most telling word points to that slot.
    """
    answered: list[tuple[str, str, str]] = []
    slots_of_word: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for dialogue in dialogues:
        for turn, answer in pairwise(dialogue.turns):
            changed, template = flatten(changes(turn.state, answer.state)), _last_sentence(turn.template)
            if len(changed) == 1 and _OPEN.search(template) and not _NOT_ONE_SLOT.search(template):
                ((domain, slot),), question = changed, _last_sentence(turn.system)
                answered.append((domain, slot, question))
                for word in re.findall(r"\w+", question):
                    slots_of_word[domain, word][slot] += 1
    questions: Questions = defaultdict(list)
    for domain, slot, question in answered:
        counts = [slots_of_word[domain, word] for word in re.findall(r"\w+", question)]
        shares = [(count / (slots.total() + _DOUBT), name) for slots in counts for name, count in slots.items()]
        share, likeliest = max(shares, default=(0, ""))
        if likeliest == slot and share >= 0.5:
            questions[domain, slot].append(question)
    return dict(questions)


def _last_sentence(text: str | None) -> str:
    return re.split(r"(?<=[.!?]) +", (text or "").strip().lower())[-1]

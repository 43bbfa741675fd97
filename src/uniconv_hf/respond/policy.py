"""Steers the generator, then picks the likeliest candidate that is true and useful, mending it where it must."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from uniconv_hf.agent.acts import Confirm, Offer, Prompt
from uniconv_hf.agent.picking import has
from uniconv_hf.decide.situation import Situation
from uniconv_hf.language.text import NUMBERS, PLACEHOLDER
from uniconv_hf.models.vocabulary import Vocabulary
from uniconv_hf.respond.completion import Reply, complete, owed, plainly, should_name, to_restate
from uniconv_hf.respond.filling import fill_all
from uniconv_hf.respond.grounding import Grounding
from uniconv_hf.respond.plain import Plain
from uniconv_hf.schema import COUNT
from uniconv_hf.tables import Database

# Chosen on the validation split. The bonuses, in nats, steer the search towards a token. The gains and the costs then
# weigh against a candidate's score.
ANSWER_BONUS = 3.0
NAME_BONUS = 1.5
BOOKED_BONUS = 3.5
NAME_GAIN = 0.6
AGREEMENT_GAIN = 3.0
DROP_COST = 0.15
ADD_COST = 0.15
REPEAT_COST = 1.0


class Policy:
    def __init__(self, database: Database, replies: Vocabulary) -> None:
        self._database, self._replies = database, replies
        schema = database.schema
        self.placeholders = np.array([bool(PLACEHOLDER.fullmatch(word)) for word in replies.words])
        # A fact may reach the user through a placeholder only, so the generator may not spell one out.
        slots = [slot for pair in schema.pairs if (slot := schema.slot(*pair)).kind != "boolean"]
        values = {value for slot in slots for value in slot.values} - set(schema.domains)
        facts = {value + ending for value in values for ending in ("", "s", "ly", "ern")}
        facts |= {*schema.local_words, *schema.variants, *NUMBERS, "[", "]"} - {"one"}
        spelt_out = np.array([word in facts or any(map(str.isdigit, word)) for word in replies.words])
        self._forbidden = np.where(spelt_out | self.placeholders, -np.inf, 0).astype(np.float32)

    def token_bias(self, situation: Situation) -> np.ndarray:
        """Forbids the placeholders that cannot be filled, and favours those that the reply owes the user."""
        slots, key = situation.spec.slots, situation.spec.key
        fillable = {**situation.wishes, **situation.facts}.keys() & {s for s in slots if slots[s].kind != "boolean"}
        bonuses = dict.fromkeys(fillable | ({COUNT} if situation.matches and situation.matches.count else set()), 0.0)
        bonuses |= {slot: ANSWER_BONUS for slot in owed(situation) if slot in fillable and slot in situation.facts}
        if key and should_name(situation):
            bonuses[key] = ANSWER_BONUS if has(Offer, situation.acts) else NAME_BONUS
        if has(Confirm, situation.acts):
            bonuses |= dict.fromkeys(to_restate(situation) & fillable, BOOKED_BONUS)
        bias = self._forbidden.copy()
        for slot, bonus in bonuses.items():
            if (id := self._replies.ids.get(f"[{slot}]")) is not None:
                bias[id] = bonus
        return bias

    def choose(self, situation: Situation, candidates: Sequence[tuple[str, float]], last_reply: str = "") -> Reply:
        """`candidates` are templates with their scores."""
        plain, grounding = Plain(situation, self._database), Grounding(situation, self._database)
        best, best_score = None, -math.inf
        proposals = [_phrases(template) for template, _ in candidates]
        for template, score in candidates:
            checked = grounding.sentences(template)
            kept = list({s.template: s for s in checked if s is not None}.values())
            if not situation.is_closing and (
                len(kept) < len(checked) or situation.is_idle or has(Prompt, situation.acts)
            ):
                kept = [s for s in kept if not s.is_remark]  # It may lead up to what was dropped, or agree to anything.
            reply = complete(kept, situation, plain)
            sentences = reply.sentences
            survivors = sum(sentence.is_generated for sentence in sentences)
            score -= DROP_COST * (len(checked) - survivors) + ADD_COST * (len(sentences) - survivors)
            if should_name(situation) and any(situation.spec.key in sentence.tells for sentence in sentences):
                score += NAME_GAIN
            score += AGREEMENT_GAIN * _agreement(_phrases(reply.template), proposals)
            if not survivors or score <= best_score:
                continue
            score -= REPEAT_COST * (fill_all(sentences, situation.domain, self._database) == last_reply)
            if score > best_score:
                best, best_score = reply, score
        return best or plainly(situation, plain)


def _phrases(template: str) -> set[tuple[str, ...]]:
    words = template.split()
    return {tuple(words[at : at + length]) for length in (1, 2, 3, 4) for at in range(len(words) - length + 1)}


def _agreement(own: set[tuple[str, ...]], proposals: Sequence[set[tuple[str, ...]]]) -> float:
    """The mean overlap with all candidates, from 0 to 1: what most of the beam says is safer than one's quirk."""
    return fmean(2 * len(own & other) / (len(own) + len(other) or 1) for other in proposals)

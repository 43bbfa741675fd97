"""Steers the generator, then picks the likeliest candidate that is true and useful, mending it where it must."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from uniconv_hf.agent import english
from uniconv_hf.agent.grounding import Grounding, Sentence
from uniconv_hf.agent.plain import Plain
from uniconv_hf.agent.situation import Situation
from uniconv_hf.database import Database
from uniconv_hf.models.vocabulary import Vocabulary
from uniconv_hf.schema import COUNT, REFERENCE
from uniconv_hf.text import NUMBERS, PLACEHOLDER

# In nats, chosen on the validation split: bonuses for a token, and costs against a candidate's mean log-probability.
ANSWER_BONUS = 3.0
NAME_BONUS = 2.0
DROP_COST = 0.25
ADD_COST = 0.3


@dataclass(frozen=True)
class Choice:
    sentences: list[Sentence]

    @property
    def template(self) -> str:
        return " ".join(sentence.template for sentence in self.sentences)

    @property
    def source(self) -> str:
        """`generated`; `completed`, if a plain sentence was added; or `fallback`, if all are plain."""
        generated = {sentence.is_generated for sentence in self.sentences}
        return "fallback" if True not in generated else "completed" if False in generated else "generated"


class Policy:
    def __init__(self, database: Database, replies: Vocabulary) -> None:
        self._database, self._replies = database, replies
        schema = database.schema
        self.placeholders = torch.tensor([bool(PLACEHOLDER.fullmatch(word)) for word in replies.words])
        # A fact may reach the user through a placeholder only, so the generator may not spell one out.
        slots = [slot for pair in schema.pairs if (slot := schema.slot(*pair)).kind != "boolean"]
        values = {value for slot in slots for value in slot.values} - set(schema.domains)
        facts = {value + ending for value in values for ending in ("", "s", "ly", "ern")}
        facts |= {*schema.local_words, *schema.variants, *NUMBERS, "[", "]"} - {"one"}
        spelt_out = torch.tensor([word in facts or any(map(str.isdigit, word)) for word in replies.words])
        self._forbidden = torch.zeros(len(replies)).masked_fill(spelt_out | self.placeholders, -math.inf)

    def token_bias(self, situation: Situation) -> torch.Tensor:
        """Forbids the placeholders that cannot be filled, and favours those that the reply owes the user."""
        slots, key = situation.spec.slots, situation.spec.key
        fillable = {**situation.wishes, **situation.facts}.keys() & {s for s in slots if slots[s].kind != "boolean"}
        bonuses = dict.fromkeys(fillable | ({COUNT} if situation.matches and situation.matches.count else set()), 0.0)
        bonuses |= {slot: ANSWER_BONUS for slot in _owed(situation) if slot in fillable and slot in situation.facts}
        if key and situation.row and (situation.changed or _owed(situation) or situation.wants_another):
            bonuses[key] = ANSWER_BONUS if _must_name(situation) else NAME_BONUS
        bias = self._forbidden.clone()
        for slot, bonus in bonuses.items():
            if (id := self._replies.ids.get(f"[{slot}]")) is not None:
                bias[id] = bonus
        return bias

    def choose(self, situation: Situation, candidates: Sequence[tuple[str, float]]) -> Choice:
        """`candidates` are templates with their scores."""
        plain = Plain(situation, self._database)
        if situation.lacks_table and (situation.changed or situation.requested):
            return Choice([plain.no_table(), plain.capabilities()])
        if situation.failure is not None:
            return Choice([*plain.failure(), *_complete([], situation, plain, is_final=False), plain.try_again()])
        grounding = Grounding(situation, self._database)
        best, best_score = None, -math.inf
        for template, score in candidates:
            checked = grounding.sentences(template)
            kept = list({s.template: s for s in checked if s is not None}.values())
            sentences = _complete(kept, situation, plain)
            survivors = sum(sentence.is_generated for sentence in sentences)
            score -= DROP_COST * (len(checked) - survivors) + ADD_COST * (len(sentences) - survivors)
            says_something = any(len(s.template.split()) > 3 for s in sentences) or len(kept) == len(checked)
            if survivors and says_something and score > best_score:
                best, best_score = sentences, score
        return Choice(best or _fallback(situation, plain))


def _owed(situation: Situation) -> list[str]:
    """The slots whose value the reply has to give, or admit that it does not know."""
    if not (situation.row or situation.booking):
        return []
    owed = [slot for slot in situation.requested if slot != REFERENCE and situation.spec.slots[slot].filter != "none"]
    if situation.booking and (situation.just_booked or REFERENCE in situation.requested):
        owed += [slot for slot in situation.booking.values if slot not in owed]
    return owed


def _must_name(situation: Situation) -> bool:
    """Facts and bookings make sense only if the user knows which row they are of."""
    return bool(situation.row and not situation.is_offered and (_owed(situation) or situation.wants_another))


def _complete(kept: list[Sentence], situation: Situation, plain: Plain, is_final: bool = True) -> list[Sentence]:
    """Adds what the generated sentences leave out: before them, or before their closing questions."""
    key = situation.spec.key
    tells = {slot for sentence in kept for slot in sentence.tells}
    questions = [sentence for sentence in kept if english.QUESTION.search(sentence.template)]
    statements = [sentence for sentence in kept if sentence not in questions]
    before: list[Sentence] = []
    after: list[Sentence] = []
    if situation.has_cancellation:
        before.append(plain.cannot_cancel())
    if situation.finds_nothing:
        if not any(sentence.denies_match for sentence in kept) and _seeks_rows(situation):
            return [*before, plain.no_match(), *(questions or [plain.relax()])]
        return [*before, *kept, *([plain.relax()] if not questions and _seeks_rows(situation) else [])]

    if situation.set_aside and key in situation.changed:
        before.append(plain.differs())
    if situation.no_other:
        before.append(plain.no_other())
    is_named = bool(before and key in before[-1].tells) or key in tells or not is_final
    if situation.just_booked and not (any(s.confirms for s in kept) and (is_named or not _must_name(situation))):
        statements = [sentence for sentence in statements if not sentence.confirms or sentence.tells]
        before.append(plain.confirmation())
        is_named = True
    of_row = any(sentence.of_row for sentence in kept) or bool(situation.missing) or _proposes_row(kept, situation)
    if situation.row and not is_named and not situation.is_offered and (of_row or _must_name(situation)):
        before.append(plain.offer())
        tells, is_named = tells | before[-1].tells, True
    unsaid = [slot for slot in _owed(situation) if slot not in tells]
    after += plain.facts([slot for slot in unsaid if slot != REFERENCE], with_name=bool(situation.row) and not is_named)
    if REFERENCE in unsaid:
        after.append(plain.reference())
    if situation.has_other_booking:
        after.append(plain.other_booking())
    if situation.missing and not any(sentence.asks.intersection(situation.missing) for sentence in questions):
        questions = [plain.ask(situation.missing[0])]
    if not (before or after) and len(statements) + len(questions) == len(kept) and all(q in kept for q in questions):
        return kept
    offers = [sentence for sentence in questions if sentence.tells]
    return [*before, *statements, *offers, *after, *(sentence for sentence in questions if sentence not in offers)]


def _proposes_row(kept: list[Sentence], situation: Situation) -> bool:
    """Whether the reply proposes to book, which means nothing until a row is named."""
    return any(english.ABOUT_BOOKING.search(sentence.template) and not sentence.asks for sentence in kept)


def _seeks_rows(situation: Situation) -> bool:
    return bool(situation.changed or situation.requested or not english.CLOSES.search(situation.message))


def _fallback(situation: Situation, plain: Plain) -> list[Sentence]:
    sentences = _complete([], situation, plain)
    if situation.finds_nothing or situation.missing:
        return sentences or [plain.next_step()]
    if not situation.values and not sentences:
        return [plain.capabilities(), plain.anything_else()]
    needs = situation.spec.needs if situation.spec.key else situation.spec.booking or []
    if not (situation.row or situation.booking) and (unmet := situation.spec.unmet(needs, situation.values)):
        return [*sentences, plain.ask(unmet[0])]
    if not sentences and situation.row and (situation.changed or not situation.is_offered):
        sentences = [plain.offer()] if situation.spec.key in situation.constraints else [plain.count(), plain.offer()]
    return [*sentences, plain.next_step()]

"""What a reply owes the user, and how plain sentences make up for what the generated ones leave out."""

from uniconv_hf.agent import english
from uniconv_hf.agent.grounding import Sentence
from uniconv_hf.agent.plain import Plain
from uniconv_hf.agent.situation import Situation
from uniconv_hf.schema import REFERENCE
from uniconv_hf.text import value_keys


def owed(situation: Situation) -> list[str]:
    """The slots whose value the reply has to give, or admit that it does not know."""
    if not (situation.row or situation.booking):
        return []
    slots = [slot for slot in situation.requested if slot != REFERENCE and situation.spec.slots[slot].filter != "none"]
    if situation.booking and (situation.just_booked or REFERENCE in situation.requested):
        slots += [slot for slot in situation.booking.values if slot not in slots]
    if situation.booking and REFERENCE not in slots and english.ASKS_FOR_REFERENCE.search(situation.message):
        slots.append(REFERENCE)
    return slots


def must_name(situation: Situation) -> bool:
    """Facts, bookings and advice make sense only if the user knows which row they are of."""
    asks = english.ASKS_FOR_ADVICE.search(situation.message) or english.ASKS_FOR_ANOTHER.search(situation.message)
    wants_advice = situation.constraints and asks and situation.is_idle
    wants_row = owed(situation) or situation.wants_another or situation.has_unfit_id or wants_advice
    return bool(situation.row and not situation.is_offered and wants_row and not situation.is_closing)


def should_name(situation: Situation) -> bool:
    """Naming the row helps once the user has acted, but not while a time is open: the first row would be a guess."""
    bounds = [name for name, slot in situation.spec.slots.items() if slot.filter in ("at_least", "at_most")]
    is_open = bool(bounds) and situation.values.keys().isdisjoint(bounds) and not situation.requested
    return must_name(situation) or bool(situation.row and not situation.is_idle and not is_open)


def to_restate(situation: Situation) -> set[str]:
    """What a confirmation has to say, so that a misheard detail shows. A row that was offered is known by its name."""
    key = situation.spec.key
    slots = {*situation.details, *situation.tells_apart} if situation.is_offered else set(situation.particulars)
    return slots | {key} if key else slots


def complete(kept: list[Sentence], situation: Situation, plain: Plain) -> list[Sentence]:
    """Notices come first, then what the generator says, then missing facts, and the questions last."""
    body = list(kept)
    questions: list[Sentence] = []
    while body and english.QUESTION.search(body[-1].template) and not body[-1].tells:
        questions.insert(0, body.pop())
    notices = _notices(situation, plain)
    if situation.recalled:
        return [*notices, plain.reference(situation.recalled)]
    if situation.finds_nothing:
        if not situation.is_closing:
            body = body if any(sentence.denies_match for sentence in body) else [plain.no_match()]
            body += plain.known_places()
            questions = questions or [plain.relax()]
        return [*notices, *body, *questions]

    key = situation.spec.key
    confirmed = _told([sentence for sentence in body if sentence.confirms])
    is_restated = confirmed >= to_restate(situation)
    if (situation.just_booked or _is_booking_in_doubt(situation, body)) and not is_restated:
        # The user should see what was booked: at once, or after a bare "booking was successful".
        body = [s for s in body if not (s.confirms and s.tells and s.tells <= to_restate(situation))]
        body.insert(bool(body and body[0].confirms and REFERENCE not in body[0].values), plain.confirmation())
    is_about_row = bool(must_name(situation) or situation.missing or situation.proposes or any(map(_implies_row, kept)))
    searched = any(slot in situation.constraints for slot in situation.changed) and not english.CLOSES.search(
        situation.message
    )
    if (
        searched
        and situation.row
        and not situation.is_offered
        and kept
        and not any(s.values or s.tells or s.asks for s in kept)
    ):
        body, is_about_row = [s for s in body if not s.is_generated], True  # A search deserves more than a pleasantry.
    if (
        situation.row
        and not situation.is_offered
        and is_about_row
        and not situation.is_closing
        and key not in _told([*notices, *body])
    ):
        body.insert(0, plain.offer())
    body += _missing_facts(_told([*notices, *body]), situation, plain)
    if situation.missing and situation.missing[0] in situation.values:  # The user has said that any will do.
        questions = [plain.needs_exactly(situation.missing[0]), plain.ask(situation.missing[0])]
    elif situation.missing and not any(sentence.asks.intersection(situation.missing) for sentence in questions):
        questions = [plain.ask(situation.missing[0])]
    elif situation.proposes:
        questions = [plain.proposal()]
    return [*notices, *body, *questions]


def fall_back(situation: Situation, plain: Plain) -> list[Sentence]:
    """A reply of plain sentences alone."""
    sentences, spec = complete([], situation, plain), situation.spec
    if situation.missing or situation.proposes or (situation.finds_nothing and sentences):
        return sentences
    if not sentences and situation.is_closing:
        return [plain.next_step()]
    if not (sentences or situation.values):
        return [plain.capabilities(), plain.anything_else()]
    unmet = spec.unmet(spec.needs if spec.key else spec.booking or [], situation.values)
    if unmet and not (situation.row or situation.booking):
        return [*sentences, plain.ask(unmet[0])]
    if not sentences and situation.row and (situation.changed or not situation.is_offered):
        sentences = [plain.offer()] if spec.key in situation.constraints else [plain.count(), plain.offer()]
    return [*sentences, plain.next_step()]


def _is_booking_in_doubt(situation: Situation, body: list[Sentence]) -> bool:
    """The user speaks of a number where the reply only confirms, or asks of a time and would get no answer."""
    has_number = any(key[0].isdecimal() for key in value_keys(situation.message))
    if any(sentence.confirms for sentence in body) and has_number:
        return True
    asks = "?" in situation.message and (has_number or english.ASKS_WHEN.search(situation.message))
    is_known = situation.booking and REFERENCE in situation.booking.values
    return bool(is_known and asks and not (owed(situation) or situation.changed or situation.takes_leave))


def _notices(situation: Situation, plain: Plain) -> list[Sentence]:
    notices = [plain.cannot_cancel()] if situation.has_cancellation else []
    if situation.set_aside and situation.row and situation.spec.key in situation.changed:
        notices += plain.differences()
    if unchecked := [slot for slot in situation.unchecked if slot in situation.changed]:
        notices.append(plain.cannot_check(unchecked))
    if situation.has_unfit_id and not situation.finds_nothing:
        notices.append(plain.unfit_id())
    if situation.no_other:
        notices.append(plain.no_other())
    return notices


def _missing_facts(told: set[str], situation: Situation, plain: Plain) -> list[Sentence]:
    unsaid = [slot for slot in owed(situation) if slot not in told]
    with_name = situation.row is not None and situation.spec.key not in told
    has_reference = REFERENCE in unsaid and REFERENCE in situation.facts
    sentences = plain.facts([slot for slot in unsaid if slot != REFERENCE or not has_reference], with_name)
    if has_reference:
        sentences.append(plain.reference(situation.facts[REFERENCE]))
    if situation.has_other_booking:
        sentences.append(plain.other_booking())
    return sentences


def _told(sentences: list[Sentence]) -> set[str]:
    return {slot for sentence in sentences for slot in sentence.tells}


def _implies_row(sentence: Sentence) -> bool:
    """A fact of one row, or a proposal to book, means nothing until the row is named."""
    return sentence.of_row or bool(english.ABOUT_BOOKING.search(sentence.template) and not sentence.asks)

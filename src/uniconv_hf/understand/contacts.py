"""Whom a booking is for. The reader finds a name, and their grammar a phone number or an email."""

import re
from collections.abc import Sequence
from dataclasses import replace

from uniconv_hf.agent.acts import AskContact, Confirm, Propose
from uniconv_hf.agent.moves import Contact
from uniconv_hf.agent.picking import has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.language.date_grammar import date_phrases
from uniconv_hf.language.text import value_keys
from uniconv_hf.models.reader.processor import Question
from uniconv_hf.reading import CONTACT_COLUMN, Intent, Role
from uniconv_hf.understand.reader import Reading, Span

MAX_NAME_CHARACTERS = 100
_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_PHONE = re.compile(r"(?<![\w:/£$€-])(?:\+ ?|\()?\d(?:[ ().-]{0,3}\d){6,14}(?![\d:/]| ?[ap]m\b)")
_GROUP_OF_A_COUNT = re.compile(r"[ .]+\d\d?$")
_ANSWERS = frozenset("yes yeah yep yup no nope sure ok okay fine please thanks great correct".split())
_ANSWERING = frozenset({Intent.BOOK, Intent.CHAT, Intent.OTHER, Intent.FIND})


def with_contact(question: Question, record: ConversationRecord, fields: Sequence[str]) -> Question:
    """The name's column comes last."""
    if not fields:
        return question
    asked = len(question.columns) if last(AskContact, record.acts) else question.asked
    return replace(question, columns=[*question.columns, CONTACT_COLUMN], asked=asked)


def without_contact(
    reading: Reading, message: str, record: ConversationRecord, fields: Sequence[str], cells: Sequence[tuple[int, int]]
) -> tuple[Reading, list[Contact]]:
    """The reading as if it had no contact details, and those. `cells` are where the message spells out a row's name."""
    if not fields:
        return reading, []
    found = [Contact("email", one[0], span=one.span()) for one in _EMAIL.finditer(message)]
    found += [contact for one in _PHONE.finditer(message) if (contact := _phone(one, message, found))]
    spans = [span for span in reading.spans if not any(_overlap(contact, span.start, span.end) for contact in found)]
    request = last(AskContact, record.acts)
    is_asked = request is not None and request.field == "name"
    named = [s for s in spans if _is_a_name(s) and (is_asked or not any(a <= s.start and s.end <= b for a, b in cells))]
    names = [(span.start, span.end) for span in named if span.role not in (Role.OLD, Role.NOT)]
    rest = message[: min((contact.span[0] for contact in found if contact.span), default=len(message))].rstrip(".!, ")
    if is_asked and not names and reading.intents <= _ANSWERING and rest.istitle() and len(rest.split()) <= 4:
        names = [] if any(map(str.isdigit, rest)) else [(0, len(rest))]
    while (
        len(names) > 1
        and len(message[names[-2][1] : names[-1][0]].strip(" -'’.")) < 4
        and "," not in message[names[-2][1] : names[-1][0]]
    ):
        names[-2:] = [(names[-2][0], names[-1][1])]
    is_open = (
        is_asked
        or "name" not in record.contact
        or has(Propose | Confirm, record.acts)
        or Intent.BOOK in reading.intents
    )
    is_open &= request is None or is_asked or "name" not in record.contact
    names = names if is_open else []  # In a search, a name that is already known is not replaced by a venue's.
    taken = [*cells, *((s.start, s.end) for s in spans if s not in named and s.role != Role.THING)]
    names = [_widened(message, _first_name(message, start, taken), end) for start, end in names]
    names = [(start, end) for start, end in names if _may_be_a_name(message, start, end)]
    if names and names[-1][1] - names[-1][0] <= MAX_NAME_CHARACTERS:
        found.append(Contact("name", " ".join(message[slice(*names[-1])].split()), span=names[-1]))
    spans = [s for s in spans if s not in named and not any(_overlap(contact, s.start, s.end) for contact in found)]
    clauses = {
        clause: replace(clause, intent=Intent.CHAT)
        if clause.intent in (Intent.OTHER, Intent.ASK) and _is_only_contact(clause.start, clause.end, found, spans)
        else clause
        for clause in reading.clauses
    }
    labels = replace(reading.labels, columns=reading.labels.columns[:, :-1])
    spans = [replace(span, columns=span.columns[:-1], clause=clauses[span.clause]) for span in spans]
    return replace(reading, clauses=list(clauses.values()), spans=spans, labels=labels), found


def _may_be_a_name(message: str, start: int, end: int) -> bool:
    """An answer to another question is none, and nor is the street after a house's number."""
    is_a_street = re.search(r"(?:^|, ?)\d{1,4}[a-z]? $", message[:start]) and " " in message[start:end]
    return not (is_a_street or set(value_keys(message[start:end])) <= _ANSWERS)


def _first_name(message: str, start: int, taken: Sequence[tuple[int, int]]) -> int:
    """Where a name starts, if a capitalised word that opens no sentence and means nothing else leads it: "Oz Li"."""
    before = re.search(r"(?<=\w )[^\W\d_][^\W\d_A-Z]+ $", message[:start])
    if not (before and before[0].istitle() and message[start].isupper()):
        return start
    others = [*taken, *(found.span() for found in date_phrases(message))]
    return start if any(a < start and before.start() < b for a, b in others) else before.start()


def _widened(message: str, start: int, end: int) -> tuple[int, int]:
    """Over the rest of its last word, and the capitalised words that follow one with a capital: "Will Day"."""
    rest = re.match(r"(?:[-'’]?[^\W\d_])*", message[end:])
    end += len(rest[0].removesuffix("'s").removesuffix("’s")) if rest else 0
    while message[start].isupper() and (
        more := re.match(r" [^\W\d_][^\W\d_A-Z]+(?:[-'’][^\W\d_]{2,})*", message[end:])
    ):
        if not more[0][1].isupper() or any(found.start() == end + 1 for found in date_phrases(message)):
            break
        end += more.end()
    return start, end


def _is_a_name(span: Span) -> bool:
    is_a_value = span.role in (Role.IS, Role.OLD, Role.NOT, Role.ALSO)
    return is_a_value and int(span.columns.argmax()) == len(span.columns) - 1 and any(map(str.isalpha, span.text))


def _is_only_contact(start: int, end: int, found: list[Contact], spans: list[Span]) -> bool:
    return any(_overlap(contact, start, end) for contact in found) and not any(
        start <= s.start < end and s.role != Role.ASK for s in spans
    )


def _phone(found: re.Match[str], message: str, emails: list[Contact]) -> Contact | None:
    text, start = found[0], found.start()
    if re.match(r"(?i) (?:people|persons|guests|adults|nights?|of us)\b", message[found.end() :]):
        text = _GROUP_OF_A_COUNT.sub("", text)  # "07700 900123 4 people"
    is_a_date = any(one.start() <= start < one.end() for one in date_phrases(message))
    is_taken = is_a_date or any(_overlap(email, start, found.end()) for email in emails)
    return (
        None
        if is_taken or sum(map(str.isdecimal, text)) < 7
        else Contact("phone", text, span=(start, start + len(text)))
    )


def _overlap(contact: Contact, start: int, end: int) -> bool:
    return contact.span is not None and contact.span[0] < end and start < contact.span[1]

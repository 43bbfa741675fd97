"""Conversations in which a test supplies the states and the candidates that a model would."""

from copy import deepcopy

from uniconv_hf import Booking
from uniconv_hf.agent.consent import try_booking
from uniconv_hf.agent.filling import fill
from uniconv_hf.agent.policy import Policy
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.situation import assess
from uniconv_hf.dialogue import next_ages
from uniconv_hf.models.vocabulary import Vocabulary

WORDS = Vocabulary("the cambridge north museums 15 two one hotel [name] [phone] [ref] [choice] [parking]".split())
CHEAP = {"restaurant": {"pricerange": "cheap"}}
TABLE = {"restaurant": {"food": "italian", "bookpeople": "2", "bookday": "friday", "booktime": "19:00"}}
NOTHING = {"restaurant": {"food": "italian", "area": "north"}}
LINNET, MARLOW = ({"hotel": {"name": name}} for name in ("linnet lodge", "marlow court"))
JOURNEY = {"train": {"departure": "wrenmouth", "destination": "oxbury", "day": "monday", "leaveat": "09:00"}}
TAXI = {"taxi": {"departure": "amber spoon", "destination": "linnet lodge", "leaveat": "17:15"}}


class Desk:
    """A conversation in which the test supplies each state."""

    def __init__(self, database):
        self.database, self.record, self.requests = database, ConversationRecord(), []
        self.result = Booking("REF1")

    def book(self, request):
        self.requests.append(request)
        if isinstance(self.result, Exception):
            raise self.result
        return self.result

    def situation(self, state, message="Hello", requested=(), last_reply=""):
        self.record.turns = [("", last_reply)]
        self.record.ages, self.record.state = next_ages(self.record.state, self.record.ages, state), deepcopy(state)
        situation = assess(self.record, next(iter(state)), message, list(requested), self.database)
        try_booking(situation, self.record, self.book)
        return situation

    def reply(self, state, *candidates, **arguments):
        situation = self.situation(state, **arguments)
        scored = [(candidate, -0.1 * rank) for rank, candidate in enumerate(candidates)]
        choice = Policy(self.database, WORDS).choose(situation, scored)
        if any(situation.spec.key in sentence.tells for sentence in choice.sentences):
            self.record.offers[situation.domain] = situation.row
        self.source = choice.source
        return " ".join(fill(sentence, situation.domain, self.database) for sentence in choice.sentences)

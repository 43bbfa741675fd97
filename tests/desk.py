"""The real turn, with a test supplying the moves and the candidates that the models would."""

from dataclasses import replace
from functools import cache
from types import SimpleNamespace

from uniconv_hf.agent.booking import Booking
from uniconv_hf.agent.clerk import Clerk
from uniconv_hf.agent.moves import Constrain
from uniconv_hf.agent.questions import question_act
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.reporting import report
from uniconv_hf.agent.scope import offered_domains
from uniconv_hf.decide.conclusion import conclude
from uniconv_hf.decide.decision import consider, remember, remember_observed
from uniconv_hf.decide.effects import Terms
from uniconv_hf.models.vocabulary import Vocabulary
from uniconv_hf.query.tree import Condition
from uniconv_hf.respond.policy import Policy
from uniconv_hf.respond.wording import word
from uniconv_hf.schema import multiwoz_schema
from uniconv_hf.tables import Database
from uniconv_hf.understand.observation import acts_of_reply

WORDS = Vocabulary("the cambridge north museums 15 two one hotel [name] [phone] [ref] [choice] [parking]".split())


def table(columns, *lines):
    """A cell of `?` is left out."""
    rows = [zip(columns.split(), line.split(","), strict=True) for line in lines]
    return [{column: cell for column, cell in row if cell != "?"} for row in rows]


TOWN = {
    "restaurant": table(
        "name food pricerange area phone",
        "Alba,italian,cheap,centre,101",
        "Basil,thai,moderate,north,102",
        "Cedar,korean,expensive,centre,103",
        "Dune,italian,moderate,south,?",
        "Ember,spanish,cheap,west,105",
        "Fig,?,expensive,north,106",
    ),
    "hotel": table(
        "name type pricerange area stars parking internet",
        "Gable,guesthouse,cheap,north,2,yes,no",
        "Haven,hotel,expensive,centre,5,no,yes",
        "Ivy,guesthouse,moderate,east,4,yes,yes",
        "Juniper,hotel,moderate,north,3,no,yes",
        "Kiln,hotel,cheap,south,?,?,yes",
    ),
    "attraction": table(
        "name type area entrancefee",
        "Loom,museum,centre,8 pounds",
        "Meadow,park,south,free",
        "Nook,museum,north,4.50 pounds",
        "Orrery,museum,centre,12 pounds",
        "Pier,boat,west,?",
    ),
    "train": table(
        "trainid departure destination day leaveat arriveby price duration",
        "TR1,Wrenmouth,Oxbury,monday,09:15,09:55,10.10 pounds,40 minutes",
        "TR2,Wrenmouth,Oxbury,monday,14:30,15:40,8.20 pounds,70 minutes",
        "TR3,Wrenmouth,Oxbury,monday,15:45,16:20,12 pounds,35 minutes",
        "TR4,Wrenmouth,Oxbury,monday,18:00,18:40,9 pounds,40 minutes",
        "TR5,Oxbury,Wrenmouth,friday,13:30,14:10,9 pounds,40 minutes",
    ),
}


@cache
def town():
    return Database(TOWN, multiwoz_schema())


def where(column, operator, *values, **options):
    return Constrain(Condition(column, operator, values), **options)


def wish(domain="", **values):
    """The moves that put these values into the state."""
    bounds = {} if domain == "taxi" else {"leaveat": "at_least", "arriveby": "at_most"}
    return [where(column, bounds.get(column, "in"), value, domain=domain) for column, value in values.items()]


DETAILS = wish(bookpeople="2", bookday="friday", booktime="19:00")
ROUTE = wish("train", departure="wrenmouth", destination="oxbury", day="monday")

# For the tables of the invented corpus.
CHEAP = wish("restaurant", pricerange="cheap")
TABLE = [*wish("restaurant", food="italian"), *DETAILS]
NOTHING = wish("restaurant", food="italian", area="north")
LINNET, MARLOW = (wish("hotel", name=name) for name in ("linnet lodge", "marlow court"))
JOURNEY = [*ROUTE, *wish(leaveat="09:00")]
TAXI = wish("taxi", departure="amber spoon", destination="linnet lodge", leaveat="17:15")


class Desk:
    """The focus is the last domain that a move names, or else stays. `result` is what the callback gives or raises."""

    def __init__(self, database=None, confirm="doubtful", untrained=False):
        self.database, self.confirm, self.record = database or town(), confirm, ConversationRecord()
        self.policy, self.offered = Policy(self.database, WORDS), offered_domains(self.database)
        self.requests, self.result, self.reply, self.domain = [], Booking("REF1"), "", "restaurant"
        self.cancel = self.handoff = self.today = None
        self.contact, self.plans, self.now, self.look, self.free = (), {}, None, None, None
        self.untrained = self.database.schema.domains.keys() - multiwoz_schema().domains.keys() if untrained else ()
        self.domain = self.offered[0] if untrained else self.domain

    def book(self, request):
        self.requests.append(request)
        if isinstance(self.result, Exception):
            raise self.result
        return self.result

    def decide(self, *moves):
        """The situation in focus, before anything is said."""
        self._consider(moves)
        terms = Terms(
            self.confirm,
            self.contact,
            self.today,
            bool(self.cancel),
            bool(self.handoff),
            self.now,
            bool(self.look),
            bool(self.free),
        )
        clerk = Clerk(self.book, self.cancel, self.handoff, self.record.id, look=self.look, free=self.free)
        deciding, result = conclude(self.situations, self.record, terms), None
        try:
            while True:
                result = clerk.run(deciding.send(result))
        except StopIteration as end:
            self.situations, self.record = end.value.situations, end.value.record
        self.focus = self.situations[-1]
        return self.focus

    def say(self, *moves):
        """Each argument is a move, a list of them, or a candidate of the generator's, the likeliest first."""
        self.decide(*(move for move in moves if not isinstance(move, str)))
        scored = [(text, -0.1 * rank) for rank, text in enumerate(text for text in moves if isinstance(text, str))]
        self.wording = word(self.situations, scored, self.reply, self.policy, self.database)
        remember(self.record, self.situations, self.wording.acts)
        self.reply = self.wording.text
        return self.reply

    def observe(self, reply, *moves):
        """A turn that someone else answered. Finding names takes the reader, so the reply counts as naming no row."""
        self._consider(moves)
        schema = self.database.schema
        values = SimpleNamespace(schema=schema, database=self.database, names=lambda _: [])
        values.asked_for = lambda question, domain, known: question_act(question, domain, schema.domains[domain], known)
        acts = acts_of_reply(reply, self.record, self.domain, self.focus.query, values)
        remember_observed(self.record, self.situations, acts, self.database)

    def _consider(self, moves):
        moves = [replace(move, span=(0, 1)) for own in moves for move in (own if isinstance(own, list) else [own])]
        self.domain = next((move.domain for move in reversed(moves) if move.domain), self.domain)
        self.situations = consider(
            self.record,
            self.domain,
            moves,
            self.database,
            self.offered,
            self.untrained,
            self.today,
            bool(self.cancel),
            self.plans,
        )
        self.focus = self.situations[-1]

    def turn(self, *moves):
        """As `say`, with the record stored and opened again first."""
        self.record = ConversationRecord.from_json(self.record.to_json())
        self.record.turns = [("", self.say(*moves))]
        return report(self.situations, self.record, self.wording, [], [])

    def act(self, kind):
        """The last reply's last act of this class, or None."""
        return next((act for act in reversed(self.wording.acts) if isinstance(act, kind)), None)

    def names(self, rows):
        return [row[self.focus.spec.key] for row in rows]

    @property
    def matches(self):
        return self.names(self.focus.matches.rows)

    @property
    def offer(self):
        return self.record.offers.get(self.domain, {}).get(self.focus.spec.key)

    @property
    def booked(self):
        """The name of each row that the callback was asked for."""
        return [r.row and r.row[self.database.schema.domains[r.domain].key] for r in self.requests]

"""Makes a reply say every act: plain sentences make up for what the generated ones leave out, or stand alone."""

from dataclasses import dataclass

from uniconv_hf.agent import acts as a
from uniconv_hf.agent import english
from uniconv_hf.agent.moves import Contact, Search, Unclear
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.questions import question_act
from uniconv_hf.decide.situation import Situation
from uniconv_hf.respond.plain import Plain
from uniconv_hf.respond.sentence import Sentence
from uniconv_hf.schema import REFERENCE


@dataclass(frozen=True)
class Reply:
    sentences: list[Sentence]
    acts: list[a.Act]
    """Those that were due, and those that the wording added: an offer, or a question."""

    @property
    def template(self) -> str:
        return " ".join(sentence.delexicalised for sentence in self.sentences)


def is_trained(situation: Situation) -> bool:
    """Whether the generator has learnt to word all of this turn's acts."""
    if situation.is_untrained or situation.replaces or has(Contact, situation.moves):
        return False
    if not situation.is_in_state and (situation.changed or situation.is_narrowed or situation.finds_nothing):
        return False
    for act in situation.acts:
        match act:
            case (
                a.Offer(order=None) | a.NoMatch() | a.Differs() | a.Propose(date=None) | a.Request(guess=None, dates=[])
            ):
                pass
            case a.Inform(holds=None, quantity=None) | a.Prompt(how="more"):
                pass
            case a.Confirm(date=None) if (
                situation.booking and act.values == situation.booking.values != {} and not act.contact
            ):
                pass
            case _:
                return False
    return True


def owed(situation: Situation) -> list[str]:
    """The slots whose value the reply has to give, or admit that it does not know."""
    slots = [slot for act in every(a.Inform, situation.acts) for slot in act.columns]
    return list(dict.fromkeys(slots + [slot for act in every(a.Confirm, situation.acts) for slot in act.values]))


def should_name(situation: Situation) -> bool:
    """Naming the row helps once the user has acted, but not while a time is open: the first row would be a guess."""
    bounds = [name for name, slot in situation.spec.slots.items() if slot.filter in ("at_least", "at_most")]
    is_open = bool(bounds) and situation.values.keys().isdisjoint(bounds) and not situation.requested
    is_active = not situation.is_idle and not has(a.Prompt, situation.acts)
    return bool(has(a.Offer, situation.acts) or (situation.row and is_active and not is_open))


def to_restate(situation: Situation) -> set[str]:
    """What a confirmation has to say, so that a misheard detail shows. A row that was offered is known by its name."""
    key = situation.spec.key
    slots = {*situation.details, *situation.tells_apart} if situation.is_offered else set(situation.particulars)
    return slots | {key} if key else slots


def complete(kept: list[Sentence], situation: Situation, plain: Plain) -> Reply:
    """Notices come first, then what the generator says, then missing facts, and the questions last."""
    body, acts, key = list(kept), list(situation.acts), situation.spec.key
    questions: list[Sentence] = []
    while body and english.QUESTION.search(body[-1].template) and not body[-1].tells:
        questions.insert(0, body.pop())
    body = [s for act in every(a.Differs, acts) for s in plain.words(act)] + body
    if nothing := last(a.NoMatch, acts):
        body = body + plain.choices(nothing) if any(s.denies_match for s in body) else plain.words(nothing)
        return Reply([*body, *(questions or [plain.loosen(nothing)])], acts)
    if confirmation := last(a.Confirm, acts):
        body = _restated(body, confirmation, situation, plain)
    if situation.row and not situation.is_offered and not situation.is_closing and key not in _told(body):
        is_searched = any(slot in situation.constraints for slot in situation.changed)
        is_empty = is_searched and not any(s.values or s.tells or s.asks for s in kept)
        body = (
            [s for s in body if not s.is_generated] if is_empty else body
        )  # A search deserves more than a pleasantry.
        if (has(a.Offer, acts) and not situation.proposes) or is_empty or any(map(_implies_row, kept)):
            body = plain.words(a.Offer(domain=situation.domain, row=situation.row)) + body
    unsaid = [slot for slot in owed(situation) if slot not in _told(body)]
    body += plain.facts([slot for slot in unsaid if slot != REFERENCE], key in _told(body))
    body += [plain.reference(situation.facts[REFERENCE])] if REFERENCE in unsaid else []
    body += [plain.earlier_stands()] if confirmation and confirmation.has_earlier else []
    if situation.row and key in _told(body) and not has(a.Offer, acts):
        acts.append(a.Offer(domain=situation.domain, row=situation.row))
    return _with_question(body, questions, acts, situation, plain)


def _with_question(
    body: list[Sentence], questions: list[Sentence], acts: list[a.Act], situation: Situation, plain: Plain
) -> Reply:
    """A question that could lead to a booking must be one that the record keeps."""
    request, proposal = last(a.Request, acts), last(a.Propose, acts)
    known = [
        (s, question_act(s.template, situation.domain, situation.spec, situation.values))
        for s in [*body, *questions]
        if english.QUESTION.search(s.template)
    ]
    asked = [act for _, act in known if act]
    if proposal:
        body = [
            sentence
            for sentence in body
            if not english.QUESTION.search(sentence.template)
            or (sentence.of_row and not english.ABOUT_BOOKING.search(sentence.template))
        ]
        return Reply([*body, *plain.words(proposal)], acts)
    if request:
        fits = [
            act
            for act in every(a.Request, asked)
            if act.column in situation.missing and act.column not in situation.values
        ]
        if not fits or request.column in situation.values:
            return Reply([*body, *plain.words(request)], acts)
        acts = [act.model_copy(update={"column": fits[-1].column}) if act is request else act for act in acts]
        return Reply([*body, *questions], acts)
    asked = [act.model_copy(update={"for_booking": False}) if isinstance(act, a.Request) else act for act in asked]
    return Reply([*body, *questions], [*(act for act in acts if not isinstance(act, a.Prompt)), *asked[-1:]])


def _restated(body: list[Sentence], act: a.Confirm, situation: Situation, plain: Plain) -> list[Sentence]:
    """The user should see what was booked: at once, or after a bare "booking was successful"."""
    needed = to_restate(situation)
    if _told([sentence for sentence in body if sentence.confirms]) >= needed:
        return body
    body = [s for s in body if not (s.confirms and s.tells and s.tells <= needed)]
    body.insert(bool(body and body[0].confirms and REFERENCE not in body[0].values), plain.booked(act))
    return body


def plainly(situation: Situation, plain: Plain, may_ask: bool = True, is_focus: bool = True) -> Reply:
    """A reply of plain sentences alone. Without `may_ask`, it adds no question to those among its acts."""
    acts = list(situation.acts)
    is_new = not situation.is_offered and not situation.is_closing
    is_searched = situation.changed or situation.is_narrowed or (has(Search, situation.moves) and not acts)
    if (
        not situation.is_untrained
        and situation.row
        and is_new
        and is_searched
        and not has(
            a.Unavailable | a.Offer | a.Comparison | a.Result | a.Differs | a.Confirm | a.Failure | a.Standing, acts
        )
    ):
        acts.append(a.Offer(domain=situation.domain, row=situation.row))
    offer, matches = last(a.Offer, acts), situation.matches
    is_asked = has(a.Inform, acts) and situation.is_offered
    is_narrowed = not is_asked and situation.is_searched and not situation.is_untrained
    if (
        is_narrowed
        and situation.row
        and not offer
        and situation.is_offered
        and not situation.just_booked
        and not has(a.Failure | a.Standing, acts)
    ):
        acts.append(offer := a.Offer(domain=situation.domain, row=situation.row))
    if (
        offer
        and matches
        and is_narrowed
        and not offer.order
        and situation.spec.key not in situation.constraints
        and not has(a.Listing, acts)
        and is_focus
        and (matches.count > 1 or not (situation.is_offered or situation.is_picked))
    ):
        acts.append(a.Listing(domain=situation.domain, count=matches.count))
    if may_ask and not has(a.Question | a.Prompt | a.NoMatch | a.Failure | a.Unavailable | a.Standing | a.Handed, acts):
        acts += _next_step(situation, acts)
    acts.sort(key=lambda act: _place(act, acts))
    sentences = [] if is_focus or not offer or situation.proposes else [plain.subject()]
    for act in acts:
        if not (isinstance(act, a.Offer) and situation.proposes and not act.order and not has(a.Listing, acts)):
            sentences += plain.words(act, situation.spec.key in _told(sentences))
    if may_ask and not has(a.Request, acts):
        sentences += [plain.loosen(act) for act in every(a.NoMatch, acts)] + [
            plain.try_again()
            for act in acts
            if isinstance(act, a.Failure | a.Unavailable) and not has(a.Openings, acts)
        ]
    return Reply(sentences, acts)


_ORDER = (
    "Notice",
    "NotUnderstood",
    "Gloss",
    "NoMatch",
    "Failure",
    "Unavailable",
    "Confirm",
    "Standing",
    "Differs",
    "Listing",
    "Offer",
    "Comparison",
    "Result",
    "Inform",
    "NotKnown",
)


def _place(act: a.Act, acts: list[a.Act]) -> float:
    if isinstance(act, a.NotKnown) and act.columns:
        return 0
    if isinstance(act, a.Notice) and (
        act.reason in ("no_availability", "kept") or (has(a.Confirm, acts) and act.reason == "off_topic")
    ):
        return len(_ORDER) - 0.5
    return _ORDER.index(act.kind) if act.kind in _ORDER else len(_ORDER)


def _next_step(situation: Situation, acts: list[a.Act]) -> list[a.Act]:
    spec, domain = situation.spec, situation.domain
    if situation.says_goodbye:
        return [a.Prompt(how="goodbye")]
    if a.has_notice(acts, "kept", "no_such_booking", "no_change", "no_cancel", "may_stand"):
        return [a.Prompt(how="more")]
    if situation.is_halted or a.has_notice(acts, "one_at_a_time"):
        return []
    if a.has_notice(acts, "off_topic", "no_table") and not situation.changed:
        return []
    unmet = spec.unmet(spec.needs if spec.key else spec.booking or [], situation.values)
    is_shown = (
        situation.row or situation.booking or has(a.Result, acts) or any(act.rows for act in every(a.Listing, acts))
    )
    if unmet and not is_shown and not (situation.is_closing or situation.declines):
        return [a.Request(domain=domain, column=unmet[0])]
    is_in_hand = situation.row and ((situation.is_offered and not situation.is_untrained) or has(a.Offer, acts))
    if (
        is_in_hand
        and spec.booking is not None
        and not (situation.booking or situation.declines or situation.is_closing or has(a.Confirm, acts))
    ):
        return [a.Invite(domain=domain)]
    is_left_open = has(Search, situation.moves) and has(Unclear, situation.moves) and not (is_shown or situation.values)
    if is_left_open and not (situation.conditions or situation.is_untrained):  # All that was wished for was left out.
        return [a.Prompt(how="open")]
    is_enough = any(act.rows for act in every(a.Listing, acts)) or (situation.is_untrained and acts)
    return [] if is_enough else [a.Prompt(how="more")]


def _told(sentences: list[Sentence]) -> set[str]:
    return {slot for sentence in sentences for slot in sentence.tells}


def _implies_row(sentence: Sentence) -> bool:
    """A fact of one row, or a proposal to book, means nothing until the row is named."""
    return sentence.of_row or bool(english.ABOUT_BOOKING.search(sentence.template) and not sentence.asks)

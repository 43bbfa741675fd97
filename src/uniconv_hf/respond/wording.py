"""Joins the replies for a turn's domains into one text."""

from collections.abc import Sequence
from dataclasses import dataclass

from uniconv_hf.agent.acts import Act, Confirm, Handed, Question
from uniconv_hf.agent.picking import has
from uniconv_hf.decide.situation import Situation
from uniconv_hf.respond.completion import Reply, is_trained, plainly
from uniconv_hf.respond.filling import fill_all
from uniconv_hf.respond.phrasebook import Phrasebook
from uniconv_hf.respond.plain import Plain
from uniconv_hf.respond.policy import Policy
from uniconv_hf.respond.tables import TableWords
from uniconv_hf.tables import Database


@dataclass(frozen=True)
class Wording:
    text: str
    notes: list[str]
    """The callback's own sentences, which follow the text and are not remembered."""
    acts: list[Act]
    template: str
    source: str
    """`generated`; `completed`, if a plain sentence was added; or `fallback`, if all are plain."""


def needs_generator(situations: Sequence[Situation]) -> bool:
    """It words the domain in focus, unless another has the turn's question."""
    return is_trained(situations[-1]) and not any(map(_asks, situations[:-1]))


def word(
    situations: Sequence[Situation],
    candidates: Sequence[tuple[str, float]],
    last_reply: str,
    policy: Policy,
    database: Database,
    phrasebook: Phrasebook | None = None,
) -> Wording:
    """`candidates` are the generator's templates with their scores. The domain that asks a question comes last.

    Where a sentence that the builder has reworded is due, the plain reply is given in place of the generator's.
    """
    focus, is_free = situations[-1], not any(map(_asks, situations[:-1]))

    def reply_to(situation: Situation) -> Reply:
        is_focus, words = situation is focus, (TableWords if situation.is_untrained else Plain)(situation, database)
        plain = plainly(situation, words, is_focus and is_free, is_focus)
        if is_focus and needs_generator(situations) and not any(s.name in (phrasebook or ()) for s in plain.sentences):
            return policy.choose(situation, candidates, last_reply)
        return plain

    replies = [(s, reply_to(s)) for s in sorted(situations, key=lambda s: (_asks(s), s is focus))]
    acts = [act for _, reply in replies for act in reply.acts]
    generated = {sentence.is_generated for _, reply in replies for sentence in reply.sentences}
    return Wording(
        text=" ".join(
            filter(None, (fill_all(reply.sentences, s.domain, database, phrasebook) for s, reply in replies))
        ),
        notes=list(dict.fromkeys(act.note for act in acts if isinstance(act, Confirm | Handed) and act.note)),
        acts=acts,
        template=" ".join(filter(None, (reply.template for _, reply in replies))),
        source="fallback" if True not in generated else "completed" if False in generated else "generated",
    )


def _asks(situation: Situation) -> bool:
    return has(Question, situation.acts)

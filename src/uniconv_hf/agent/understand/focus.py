"""Which domain a message is about, and which each of its parts is."""

from functools import cached_property

from uniconv_hf.agent.understand.reader import Clause, Span
from uniconv_hf.agent.understand.scene import IDLE, Scene
from uniconv_hf.reading import Intent, Kind, Role

_SURE_OF_DOMAIN = 0.85
_SEEKING = frozenset({Intent.FIND, Intent.BOOK, Intent.MUSE, Intent.LIST, Intent.COUNT, Intent.ANOTHER})
_OF_THE_ROW_IN_HAND = frozenset({Intent.BOOK, Intent.ASK, Intent.YES, Intent.NO, Intent.PICK, Intent.DECLINE})
_NEW_SUBJECT = _SEEKING | {Intent.ASK, Intent.STATUS, Intent.CHANGE, Intent.CANCEL, Intent.PICK}


class Focus:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    @cached_property
    def anchors(self) -> dict[Span, str]:
        """The spans that name a domain: its noun, or a cell that says what a row is."""
        scene, found = self._scene, {}
        for span in scene.reading.spans:
            if span.role == Role.THING:
                domain = scene.values.domain_of(span.text) or scene.referent(span.text) or self._owner(span)
            elif span.role == Role.IS and not self._is_a_place(span):
                domain = self._owner(span)
            else:
                continue
            if domain:
                found[span] = domain
        return found

    @cached_property
    def domain(self) -> str:
        """The conversation stays where it is unless the words, or a tracker that is sure, take it elsewhere."""
        scene, tracks, current = self._scene, self._scene.tracks, self._scene.record.domain
        active = {span: domain for span, domain in self.anchors.items() if span.clause.intent not in IDLE}
        changed = [domain for (domain, _), value in tracks.changes.items() if value]
        meant = [name for name in scene.values.nouns if name in scene.offered or name in active.values()]
        if current and not active and scene.reading.intents.isdisjoint(_NEW_SUBJECT):
            return current

        def weight(name: str) -> float:
            sought = any(domain == name and span.clause.intent in _SEEKING for span, domain in active.items())
            named = name in active.values()
            chance = tracks.focus.get(name, 0.0)
            stays = name == current and not any(
                other != current and tracks.focus.get(other, 0) >= _SURE_OF_DOMAIN for other in meant
            )
            return (
                chance
                + 0.7 * sought
                + 0.5 * named
                + 0.5 * (name in changed)
                + 0.6 * stays
                + 0.3 * (name in tracks.requested)
            )

        best = max(meant, key=weight)
        is_backed = best in active.values() or best in changed or best in tracks.requested or best in scene.record.state
        return best if is_backed or not current or tracks.focus.get(best, 0) >= _SURE_OF_DOMAIN else current

    def of_clause(self, clause: Clause) -> str:
        """In "book it, and find me a hotel", the first clause is still about the domain before."""
        own = [domain for span, domain in self.anchors.items() if span.clause == clause]
        if own and self.domain not in own:
            return (
                own[0] if clause.intent in _NEW_SUBJECT | {Intent.DECLINE} and self._has_two_subjects else self.domain
            )
        before = self._scene.record.domain
        turns_later = any(span.start >= clause.end and name == self.domain for span, name in self.anchors.items())
        turns_earlier = any(span.start < clause.end and name == self.domain for span, name in self.anchors.items())
        if before and clause.intent in _OF_THE_ROW_IN_HAND and turns_later and not turns_earlier:
            return before
        return self.domain

    def of_span(self, span: Span) -> str:
        """Of two things that one clause seeks, a wish belongs to the one that it stands in front of, or follows."""
        sought = {other: name for other, name in self.anchors.items() if other.clause == span.clause}
        changed = {domain for domain, _ in self._scene.tracks.changes}
        sought = {other: name for other, name in sought.items() if name in changed or name == self.domain}
        if len(set(sought.values())) < 2:
            return self.of_clause(span.clause)
        message = self._scene.message
        ahead = [o for o in sought if o.start >= span.start and not message[span.end : o.start].strip()]
        behind = [other for other in sought if other.start < span.start]
        return sought[ahead[0] if ahead else behind[-1] if behind else next(iter(sought))]

    @cached_property
    def _has_two_subjects(self) -> bool:
        return any(name == self.domain for name in self.anchors.values())

    def _owner(self, span: Span) -> str | None:
        """The one domain that has these words for a name or a kind."""
        scene = self._scene
        entries = [e for m in scene.mentions if span.start <= m.start < span.end for e in m.entries]
        owners = {
            e.domain for e in entries if scene.values.columns[e.domain, e.slot].kind in (Kind.NAME, Kind.CATEGORY)
        }
        return owners.pop() if len(owners) == 1 else None

    def _is_a_place(self, span: Span) -> bool:
        """A row that a taxi goes to does not make its own domain the subject."""
        scene = self._scene
        is_trip = any(
            scene.values.columns[pair].kind == Kind.PLACE
            and (scene.tracks.focus.get(pair[0], 0) > 0.5 or scene.asked == pair)
            for pair in scene.values.columns
        )
        likeliest = list(scene.values.columns.values())[int(span.columns[1:].argmax())]
        return is_trip or likeliest.kind == Kind.PLACE

"""Which domain a message is about, and which each of its parts is."""

from functools import cached_property

from uniconv_hf.language.text import split_words
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.understand.reader import Clause, Span
from uniconv_hf.understand.scene import IDLE, Scene

_SURE_OF_DOMAIN = 0.85
_SEEKING = frozenset({Intent.FIND, Intent.BOOK, Intent.MUSE, Intent.LIST, Intent.COUNT, Intent.ANOTHER})
_OF_THE_ROW_IN_HAND = frozenset({Intent.BOOK, Intent.ASK, Intent.YES, Intent.NO, Intent.PICK, Intent.DECLINE})
_OF_ITS_OWN_ROW = frozenset({Intent.ASK, Intent.STATUS, Intent.CHANGE, Intent.CANCEL, Intent.DECLINE})
_DEFINITE = frozenset("the my our that this".split())


class Focus:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._changed = {domain for (domain, _), value in scene.tracks.changes.items() if value}

    @cached_property
    def anchors(self) -> dict[Span, str]:
        """The spans that name a domain: its noun, or a cell that says what a row is."""
        scene, found = self._scene, {}
        for span in scene.reading.spans:
            domain = None
            if span.role == Role.THING:
                domain = scene.values.domain_of(span.text) or scene.referent(span.text) or self._owner(span)
            elif span.clause.intent == Intent.COMPARE or (span.role == Role.IS and not self._is_of_a_trip):
                domain = self._owner(span)
            is_landmark = self._is_of_a_trip and self._is_definite(span) and domain in scene.venues
            if domain and not (is_landmark and span.clause.intent in _SEEKING):
                found[span] = domain
        return found

    @cached_property
    def domain(self) -> str:
        """The conversation stays where it is unless the words, or a tracker that is sure, take it elsewhere."""
        scene, tracks, current = self._scene, self._scene.tracks, self._scene.record.domain
        active = {span: domain for span, domain in self.anchors.items() if span.clause.intent not in IDLE}
        meant = [name for name in scene.values.nouns if name in scene.offered or name in active.values()]
        asked = {slot for slots in tracks.requested.values() for slot in slots}
        seeks = not scene.reading.intents.isdisjoint(_SEEKING | {Intent.PICK})
        in_play = [name for name in tracks.requested if name in scene.record.offers or name in scene.record.state]
        is_own = current is not None and asked <= scene.values.schema.domains[current].slots.keys()
        if current and not (active or seeks or (Intent.ASK in scene.reading.intents and in_play and not is_own)):
            return current

        def weight(name: str) -> float:
            own = [span for span, domain in active.items() if domain == name]
            is_sought = any(map(self._is_sought, own))
            is_asked_of = any(span.clause.intent in _OF_ITS_OWN_ROW for span in own)
            is_spelt = any(scene.values.names(span.text) for span in own) and len(set(active.values())) == 1
            is_recalled = (
                bool(own) and name in scene.venues and not self._changed and not any(map(self._is_sought, active))
            )
            words = (
                2.5
                if is_spelt
                else 1.9
                if is_recalled and len(set(active.values())) == 1
                else 1.0
                if is_sought
                else 0.8
                if is_asked_of
                else 0.4
                if own
                else 0.0
            )
            stays = 0.5 * (name == current and not self._is_sure_of_another)
            return (
                tracks.focus.get(name, 0.0) + words + stays + (name in self._changed) + 0.3 * (name in tracks.requested)
            )

        best = max(meant, key=weight)
        return best if self._is_backed(best) or not current else current

    @property
    def is_backed(self) -> bool:
        """Whether anything says that the user means this domain, or any."""
        return self.domain == self._scene.record.domain or self._is_backed(self.domain) or len(self._scene.offered) == 1

    def of_clause(self, clause: Clause) -> str:
        """In "book it, and find me a hotel", the first clause is still about the domain before."""
        own = {span: domain for span, domain in self.anchors.items() if span.clause == clause}
        is_named = any(name == self.domain for name in self.anchors.values())
        if own and self.domain not in own.values():
            span, domain = next(iter(own.items()))
            is_new = domain in self._changed or (span.role == Role.THING and not self._is_definite(span))
            return domain if is_new or (is_named and clause.intent in _OF_ITS_OWN_ROW | {Intent.BOOK}) else self.domain
        starts = [span.start for span, name in self.anchors.items() if name == self.domain]
        if (
            (before := self._scene.record.domain)
            and clause.intent in _OF_THE_ROW_IN_HAND
            and starts
            and min(starts) >= clause.end
        ):
            return before
        return self.domain

    def of_span(self, span: Span) -> str:
        """Of two things that one clause seeks, a wish belongs to the one that it stands in front of, or follows."""
        scene = self._scene
        tracked = {pair[0] for pair in scene.tracked_at(span) if pair[0] in scene.offered}
        sought = {other: name for other, name in self.anchors.items() if other.clause == span.clause}
        sought = {other: name for other, name in sought.items() if name in self._changed or name == self.domain}
        if len(set(sought.values())) > 1 and len(tracked) != 1:
            ahead = [o for o in sought if o.start >= span.start and not scene.message[span.end : o.start].strip()]
            behind = [other for other in sought if other.start < span.start]
            return sought[ahead[0] if ahead else behind[-1] if behind else next(iter(sought))]
        own = self.of_clause(span.clause)
        is_elsewhere = len(tracked) == 1 and own not in tracked
        if is_elsewhere and (other := tracked.pop()) in (*self.anchors.values(), scene.record.domain, self.domain):
            return other
        return own

    def _is_backed(self, domain: str) -> bool:
        scene = self._scene
        is_named = any(name == domain and span.clause.intent not in IDLE for span, name in self.anchors.items())
        is_tracked = domain in self._changed or domain in scene.tracks.requested or domain in scene.record.state
        return is_named or is_tracked or scene.tracks.focus.get(domain, 0) >= _SURE_OF_DOMAIN

    @cached_property
    def _is_sure_of_another(self) -> bool:
        scene = self._scene
        return any(
            name != scene.record.domain and chance >= _SURE_OF_DOMAIN for name, chance in scene.tracks.focus.items()
        )

    @cached_property
    def _is_of_a_trip(self) -> bool:
        """A row that a taxi goes to does not make its own domain the subject."""
        scene = self._scene
        places = [
            pair for pair, column in scene.values.columns.items() if column.kind == Kind.PLACE and column.is_detail
        ]
        things = {scene.values.domain_of(span.text) for span in scene.reading.spans if span.role == Role.THING}
        return any(pair[0] in things or pair[0] in self._changed or pair == scene.asked for pair in places)

    def _is_sought(self, span: Span) -> bool:
        return span.clause.intent in _SEEKING and not self._is_definite(span)

    def _is_definite(self, span: Span) -> bool:
        """Whether it points back to a row: "the hotel", but not "the cheapest hotel"."""
        words = [word.key for word in split_words(self._scene.message[: span.start])[-1:] + split_words(span.text)[:1]]
        return not _DEFINITE.isdisjoint(words)

    def _owner(self, span: Span) -> str | None:
        """The one domain that has these words for a name or a kind."""
        scene = self._scene
        entries = [entry for mention in scene.mentions_in(span) for entry in mention.entries]
        owners = {
            e.domain for e in entries if scene.values.columns[e.domain, e.slot].kind in (Kind.NAME, Kind.CATEGORY)
        }
        is_name = span.role == Role.IS and not entries and span.clause.intent in _OF_THE_ROW_IN_HAND
        if (
            is_name
            and [None, *(c.kind for c in scene.values.columns.values())][int(span.columns.argmax())] == Kind.NAME
        ):
            return scene.values.owner_of_name(span.text)
        return owners.pop() if len(owners) == 1 else None

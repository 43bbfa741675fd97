"""What Prometheus is told. No label holds anything that a user wrote."""

from collections.abc import Callable
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from uniconv_hf.agent.booking import Booking, BookingRefused

_SECONDS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        own: dict[str, Any] = {"namespace": "uniconv", "registry": self.registry}
        self.turns = Counter("turns", "Turns that were answered.", **own)
        self.failed = Counter("failed_turns", "Messages that were accepted and got an error.", **own)
        self.seconds = Histogram(
            "turn_seconds", "From a message to its reply, waits included.", buckets=_SECONDS, **own
        )
        self.unclear = Counter("unclear_turns", "Turns with a part that was not understood.", **own)
        self.stale = Gauge("tables_stale", "1 while the tables' source is broken or out of reach.", **own)
        self._done = {
            "book": Counter("bookings", "Bookings that the callback confirmed.", **own),
            "cancel": Counter("cancellations", "Cancellations that the callback confirmed.", **own),
            "handoff": Counter("handoffs", "Conversations that were passed to a person.", **own),
        }
        failures = Counter("callback_failures", "Callbacks that failed or took too long.", ["callback"], **own)
        self._failures = {name: failures.labels(name) for name in self._done}

    def counted(self, name: str, callback: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """A refusal is neither done nor a failure."""

        def counting(request: Any) -> Any:
            try:
                result = callback(request)
            except Exception as error:
                self._failures[name].inc(not isinstance(error, BookingRefused))
                raise
            is_done = name != "book" or (isinstance(result, Booking) and bool(result.reference))
            self._done[name].inc(is_done)
            self._failures[name].inc(not is_done and result is not None)
            return result

        return counting

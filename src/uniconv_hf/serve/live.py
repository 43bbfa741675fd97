"""The server's agent: on the latest tables, and with callbacks that hold up nobody else."""

import threading
from collections.abc import Callable
from copy import copy
from typing import Any

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.booking import BookingRefused
from uniconv_hf.agent.calls import within
from uniconv_hf.serve.metrics import Metrics

_CALLBACKS = ("book", "cancel", "handoff")


class LiveAgent:
    def __init__(self, agent: Agent, callback_seconds: float, metrics: Metrics) -> None:
        self.agent, self._metrics, self._refreshing = copy(agent), metrics, threading.Lock()
        self.network = threading.Lock()
        """Whoever runs a turn holds it. A callback gives it up while it runs."""
        for name in _CALLBACKS:
            if callback := getattr(agent, name):
                setattr(self.agent, name, self._apart(metrics.counted(name, within(callback_seconds, callback))))

    def rehearsal(self) -> Agent:
        """One that calls nothing. A request's metadata must be its job, which is marked instead."""
        agent = copy(self.agent)
        for name in _CALLBACKS:
            if getattr(agent, name):
                setattr(agent, name, _rehearse)
        return agent

    def refresh(self) -> None:
        with self._refreshing:
            self.agent = self.agent.refreshed()
            source = self.agent.database.source
            self._metrics.stale.set(bool(source and source.problem))

    def _apart(self, callback: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def without_the_network(request: Any) -> Any:
            self.network.release()
            try:
                return callback(request)
            finally:
                self.network.acquire()

        return without_the_network


def _rehearse(request: Any) -> None:
    request.metadata.calls = True
    raise BookingRefused

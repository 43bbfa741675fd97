"""The server's agent: on the latest tables, and with callbacks that are counted and have a time limit."""

import threading
from copy import copy

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.calls import within
from uniconv_hf.serve.metrics import Metrics

_CALLBACKS = ("book", "cancel", "handoff")


class LiveAgent:
    def __init__(self, agent: Agent, callback_seconds: float, metrics: Metrics) -> None:
        self.agent, self._metrics, self._refreshing = copy(agent), metrics, threading.Lock()
        for name in _CALLBACKS:
            if callback := getattr(agent, name):
                setattr(self.agent, name, metrics.counted(name, within(callback_seconds, callback)))
        if agent.free:
            self.agent.free = within(callback_seconds, agent.free)

    def refresh(self) -> None:
        with self._refreshing:
            self.agent = self.agent.refreshed()
            source = self.agent.database.source
            self._metrics.stale.set(bool(source and source.problem))

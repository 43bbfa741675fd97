"""The chat page and its routes. A visitor's secret stays in the browser, and names the one conversation it opens."""

import asyncio
import hashlib
import time
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, FastAPI, Header, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from jinja2 import Environment
from pydantic import BaseModel, Field

from uniconv_hf.agent.messages import MAX_MESSAGE_CHARACTERS
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.reporting import awaited
from uniconv_hf.agent.withholding import without_withheld
from uniconv_hf.serve.conversations import StoredConversation
from uniconv_hf.serve.dispatcher import Dispatcher
from uniconv_hf.serve.guard import PAGE
from uniconv_hf.serve.jobs import RESTART, Overloaded
from uniconv_hf.serve.view import View, removal, view

FILES = Path(__file__).with_name("static")
TURNS_SHOWN = 200
A_MINUTE_FOR_A_VISITOR, A_MINUTE_FOR_AN_ADDRESS = 120, 1200


class PageMessage(BaseModel):
    id: str = Field(min_length=1, max_length=64)
    text: str = Field(default="", max_length=MAX_MESSAGE_CHARACTERS)
    remove: tuple[str, str] | None = None
    """The domain and the column of a wish."""
    after: int | None = None
    """For a button: how many turns the page showed."""
    seen: int | None = None
    """The same for a typed message, which is held to it only while a yes would book or cancel."""


class _Visitors:
    """Names a request's conversation, and counts the requests of this minute."""

    def __init__(self) -> None:
        self._minute, self._counts = 0.0, Counter[str]()

    async def __call__(
        self, request: Request, response: Response, visitor: Annotated[str, Header(pattern="^[0-9a-f]{32}$")]
    ) -> str:
        if (minute := time.monotonic() // 60) != self._minute:
            self._minute, self._counts = minute, Counter()
        sender = f"page-{hashlib.sha256(visitor.encode()).hexdigest()[:32]}"
        address = request.client.host if request.client else ""
        if self._counts[sender] >= A_MINUTE_FOR_A_VISITOR or self._counts[address] >= A_MINUTE_FOR_AN_ADDRESS:
            raise Overloaded(429, "That was too many messages; wait a minute.")
        self._counts.update([sender, address])
        response.headers["Cache-Control"] = "no-store"
        return sender


def mount_page(app: FastAPI, dispatcher: Dispatcher) -> None:
    router, template = APIRouter(include_in_schema=False), (FILES / "page.html").read_text(encoding="utf-8")
    page, visitor = Environment(autoescape=True).from_string(template), Depends(_Visitors())

    def stored(sender: str, turns: int) -> tuple[StoredConversation, ConversationRecord]:
        if found := dispatcher.store.with_record(sender, turns):
            return found[0], without_withheld(found[1], dispatcher.agent.database)
        return StoredConversation(sender, {}, 0, []), ConversationRecord()

    def current(sender: str) -> View:
        return view(*stored(sender, TURNS_SHOWN), dispatcher.agent)

    @router.get("/")
    @router.get(PAGE)
    @router.get(f"{PAGE}/")
    def html(request: Request) -> HTMLResponse:
        """Its links are relative, so that a proxy may put it under any path."""
        agent, base = dispatcher.agent, "" if request.url.path.endswith(f"{PAGE}/") else f"{PAGE[1:]}/"
        return HTMLResponse(
            page.render(base=base, title=agent.title, greeting=agent.greeting, limit=MAX_MESSAGE_CHARACTERS)
        )

    @router.get(f"{PAGE}/page.{{kind}}")
    def file(kind: Literal["css", "js"]) -> FileResponse:
        return FileResponse(FILES / f"page.{kind}", headers={"Cache-Control": "no-cache"})

    @router.get(f"{PAGE}/conversation")
    def read(sender: Annotated[str, visitor]) -> View:
        return current(sender)

    @router.post(f"{PAGE}/messages")
    async def say(body: PageMessage, sender: Annotated[str, visitor]) -> View:
        text, moves = body.text, None
        if text.strip().lower() in RESTART:
            await asyncio.wrap_future(dispatcher.erase(sender, keeps_bookings=True))
            return await asyncio.to_thread(current, sender)
        if body.remove:
            _, record = await asyncio.to_thread(stored, sender, 0)
            text, move = removal(*body.remove, record, dispatcher.agent.database)
            moves = [move]
        after = body.after
        if after is None and body.seen is not None:
            _, record = await asyncio.to_thread(stored, sender, 0)
            after = body.seen if awaited(record.acts or []) == "confirmation" else None
        await asyncio.wrap_future(dispatcher.say(sender, text, message_id=body.id, moves=moves, after=after))
        return await asyncio.to_thread(current, sender)

    app.include_router(router)

"""The routes: Rasa's REST channel, stored conversations, health, metrics, and the chat page."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from prometheus_client.exposition import choose_encoder
from pydantic import BaseModel, ConfigDict, Field
from starlette.convertors import PathConvertor, register_url_convertor

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.messages import MAX_MESSAGE_CHARACTERS
from uniconv_hf.errors import UniConvError
from uniconv_hf.serve.conversations import StoredConversation
from uniconv_hf.serve.dispatcher import CALLBACK_SECONDS, Dispatcher
from uniconv_hf.serve.guard import IS_STRANGER, NEEDS_TOKEN, Cors, Guard
from uniconv_hf.serve.jobs import MAX_SENDER_CHARACTERS, RESTART, STORAGE_ERRORS, Overloaded, told
from uniconv_hf.serve.page import mount_page
from uniconv_hf.serve.store import open_store

MAX_TURNS_READ = 1000
HEALTH_SECONDS = 5.0
_DETAILS = ("answer", "sql", "choices", "confidence", "awaiting", "unclear")
_ORIGIN = re.compile(r"\*|https?://(?:\*\.)?[\w.-]+(?::\d+)?", re.ASCII)


class UserMessage(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    sender: str = Field(min_length=1, max_length=MAX_SENDER_CHARACTERS, pattern=r"\S")
    message: str = Field(max_length=MAX_MESSAGE_CHARACTERS)
    metadata: Any = None
    message_id: str | None = Field(default=None, max_length=MAX_SENDER_CHARACTERS)


class BotMessage(BaseModel):
    recipient_id: str
    text: str
    custom: dict[str, Any] | None = None


class _AnyText(PathConvertor):
    regex = r"[\s\S]*"


def create_app(
    agent: Agent,
    store: str | Path,
    token: str | None = None,
    origins: Sequence[str] = (),
    page: bool = True,
    callback_seconds: float = CALLBACK_SECONDS,
    *,
    embed: Sequence[str] = (),
    keep_days: float | None = None,
    is_exposed: bool = False,
) -> FastAPI:
    """`origins` are the sites whose pages may call the API, and `embed` those that may show the chat page.

    The agent serves the public, unless it or its database was given an audience. With no token, conversations can be
    read and erased only from this machine, and not at all if the server `is_exposed` beyond it.
    """
    if token is not None and not token.strip():
        raise UniConvError("The token is empty; give a secret one, or none.")
    embed = [origin.rstrip("/") for origin in embed]
    if wrong := [origin for origin in embed if not _ORIGIN.fullmatch(origin)]:
        raise UniConvError(f"--embed {wrong[0]!r} is not a site; write it like https://example.org, with no path.")
    if embed and not page:
        raise UniConvError("--embed needs the page; leave out --no-page.")
    dispatcher = Dispatcher(agent.for_visitors(), open_store(store), callback_seconds, keep_days)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.to_thread(dispatcher.close)

    app = FastAPI(title="uniconv", version=version("uniconv-hf"), lifespan=lifespan)
    app.include_router(_conversation_routes(dispatcher))
    app.include_router(_monitoring_routes(dispatcher))
    for kind in (RequestValidationError, Overloaded, UniConvError, *STORAGE_ERRORS, Exception):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, token=token, embed=embed, is_exposed=is_exposed)
    allowed = [origin.rstrip("/") for origin in origins]
    app.add_middleware(Cors, allow_origins=allowed, allow_methods=["GET", "POST", "DELETE"], allow_headers=["*"])
    if page:
        mount_page(app, dispatcher)
    return app


def _conversation_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter()
    register_url_convertor("any_text", _AnyText())

    @router.post("/webhooks/rest/webhook", response_model_exclude_unset=True)
    async def say(body: UserMessage, request: Request, details: bool = False) -> list[BotMessage]:
        """One turn, with any `details` in `custom`. `/restart` erases the conversation, and gets no reply."""
        if body.message.strip().lower() in RESTART:
            if request.scope[IS_STRANGER]:
                raise HTTPException(403, NEEDS_TOKEN)
            await asyncio.wrap_future(dispatcher.erase(body.sender))
            return []
        answered = dispatcher.say(body.sender, body.message, body.metadata, message_id=body.message_id)
        turn = await asyncio.wrap_future(answered)
        custom = {"custom": {name: getattr(turn, name) for name in _DETAILS}} if details else {}
        return [BotMessage(recipient_id=body.sender, text=turn.reply, **custom)]

    @router.get("/conversations", include_in_schema=False)
    @router.get("/conversations/{id:any_text}")
    def read(
        id: str,
        limit: Annotated[int, Query(ge=1, le=MAX_TURNS_READ)] = MAX_TURNS_READ,
        before: Annotated[int | None, Query(ge=1)] = None,
    ) -> StoredConversation:
        """The state and the last turns, oldest first. `before` a turn's number gives earlier ones."""
        if (conversation := dispatcher.store.read(id, limit, before)) is None:
            raise HTTPException(404, "There is no conversation with this id.")
        return conversation

    @router.delete("/conversations", status_code=204, include_in_schema=False)
    @router.delete("/conversations/{id:any_text}", status_code=204)
    async def erase(id: str) -> None:
        """Erases the state and the turns, after any messages that are waiting."""
        was_there = await asyncio.wrap_future(dispatcher.erase(id)) if id else False
        if not was_there:
            raise HTTPException(404, "There is no conversation with this id.")

    return router


def _monitoring_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter()

    @router.head("/health", include_in_schema=False)
    @router.get("/health")
    @router.get("/webhooks/rest/")
    @router.get("/webhooks/rest", include_in_schema=False)
    async def health() -> dict[str, str]:
        """503 unless the worker answers, and can write to the store and the ledger."""
        try:
            await asyncio.wait_for(asyncio.wrap_future(dispatcher.probe()), HEALTH_SECONDS)
        except TimeoutError:
            raise Overloaded(503, f"No worker has reached the store within {HEALTH_SECONDS:g} seconds.") from None
        except Overloaded:
            raise Overloaded(503, "The store or the ledger cannot be written.") from None
        return {"status": "ok"}

    @router.get("/metrics")
    def metrics(request: Request) -> Response:
        """This server's own, for Prometheus."""
        encode, kind = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(dispatcher.metrics.registry), headers={"Content-Type": kind})

    return router


def _refuse(_: Request, error: Any) -> JSONResponse:
    """One line that says why, and that does not repeat the input."""
    error = told(error) if isinstance(error, STORAGE_ERRORS) else error
    if isinstance(error, Overloaded):
        return JSONResponse({"detail": str(error)}, error.status, {"Retry-After": "1"})
    if isinstance(error, UniConvError):  # The stored conversation is another model's, or a later release's.
        return JSONResponse({"detail": str(error)}, 409)
    if not isinstance(error, RequestValidationError):
        return JSONResponse({"detail": "The server failed; try again."}, 500)
    problem = error.errors()[0]
    if problem["type"] == "json_invalid" or problem["loc"] == ("body",):
        reason = 'The body must be a JSON object like {"sender": "ann", "message": "Hello"}, sent as application/json.'
        return JSONResponse({"detail": reason}, 400)
    reason = "It must not be blank" if problem["type"] == "string_pattern_mismatch" else problem["msg"]
    return JSONResponse({"detail": f"{problem['loc'][-1]}: {reason}."}, 422)

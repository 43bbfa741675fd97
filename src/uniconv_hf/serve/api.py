"""The routes: Rasa's REST channel, stored conversations, and the chat page."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from uniconv_hf.agent.agent import MAX_MESSAGE_CHARACTERS, Agent
from uniconv_hf.errors import UniConvError
from uniconv_hf.serve.dispatcher import CALLBACK_SECONDS, Dispatcher, Overloaded
from uniconv_hf.serve.guard import Guard
from uniconv_hf.serve.store import Store, StoredConversation

MAX_SENDER_CHARACTERS = 256
MAX_TURNS_READ = 1000
RESTART = ("/restart", "/reset")


class UserMessage(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    sender: str = Field(min_length=1, max_length=MAX_SENDER_CHARACTERS, pattern=r"\S")
    message: str = Field(max_length=MAX_MESSAGE_CHARACTERS)
    metadata: Any = None


class BotMessage(BaseModel):
    recipient_id: str
    text: str


def create_app(
    agent: Agent,
    store: str | Path,
    token: str | None = None,
    origins: Sequence[str] = (),
    page: bool = True,
    callback_seconds: float = CALLBACK_SECONDS,
) -> FastAPI:
    """`origins` are the sites whose pages may call the API."""
    if token is not None and not token.strip():
        raise UniConvError("The token is empty; give a secret one, or none.")
    dispatcher = Dispatcher(agent, Store(Path(store).expanduser()), callback_seconds)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.to_thread(dispatcher.close)

    app = FastAPI(title="uniconv", version=version("uniconv-hf"), lifespan=lifespan)
    app.include_router(_routes(dispatcher))
    for kind in (RequestValidationError, Overloaded, UniConvError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, token=token)
    allowed = [origin.rstrip("/") for origin in origins]
    app.add_middleware(
        CORSMiddleware, allow_origins=allowed, allow_methods=["GET", "POST", "DELETE"], allow_headers=["*"]
    )
    if page:
        from uniconv_hf.serve.page import mount_page

        mount_page(app, dispatcher)
    return app


def _routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter()

    @router.head("/health", include_in_schema=False)
    @router.get("/health")
    @router.get("/webhooks/rest/")
    @router.get("/webhooks/rest", include_in_schema=False)
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @router.post("/webhooks/rest/webhook")
    async def say(body: UserMessage) -> list[BotMessage]:
        """One turn. The message `/restart` erases the conversation, and gets no reply."""
        if body.message.strip().lower() in RESTART:
            await asyncio.wrap_future(dispatcher.erase(body.sender))
            return []
        turn = await asyncio.wrap_future(dispatcher.say(body.sender, body.message, body.metadata))
        return [BotMessage(recipient_id=body.sender, text=turn.reply)]

    @router.get("/conversations/{id:path}")
    def read(
        id: str,
        limit: Annotated[int, Query(ge=1, le=MAX_TURNS_READ)] = MAX_TURNS_READ,
        before: Annotated[int | None, Query(ge=1)] = None,
    ) -> StoredConversation:
        """The state and the last turns, oldest first. `before` a turn's number gives earlier ones."""
        if (conversation := dispatcher.store.read(id, limit, before)) is None:
            raise HTTPException(404, "There is no conversation with this id.")
        return conversation

    @router.delete("/conversations/{id:path}", status_code=204)
    async def erase(id: str) -> None:
        """Erases the state and the turns, after any messages that are waiting."""
        if not await asyncio.wrap_future(dispatcher.erase(id)):
            raise HTTPException(404, "There is no conversation with this id.")

    return router


def _refuse(_: Request, error: Any) -> JSONResponse:
    """One line that says why, and that does not repeat the input."""
    if isinstance(error, Overloaded):
        return JSONResponse({"detail": str(error)}, error.status, {"Retry-After": "1"})
    if isinstance(error, UniConvError):  # The stored conversation is another model's, or a later release's.
        return JSONResponse({"detail": str(error)}, 409)
    problem = error.errors()[0]
    if problem["type"] == "json_invalid" or problem["loc"] == ("body",):
        reason = 'The body must be a JSON object like {"sender": "ann", "message": "Hello"}, sent as application/json.'
        return JSONResponse({"detail": reason}, 400)
    reason = "It must not be blank" if problem["type"] == "string_pattern_mismatch" else problem["msg"]
    return JSONResponse({"detail": f"{problem['loc'][-1]}: {reason}."}, 422)

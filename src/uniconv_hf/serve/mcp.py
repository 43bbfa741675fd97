"""The agent as a Model Context Protocol server."""

import asyncio
from importlib.metadata import version
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from uniconv_hf.agent.messages import MAX_MESSAGE_CHARACTERS
from uniconv_hf.dialogue import Row, State
from uniconv_hf.errors import UniConvError
from uniconv_hf.query import tree
from uniconv_hf.serve.dispatcher import Dispatcher
from uniconv_hf.serve.jobs import MAX_SENDER_CHARACTERS, RESTART, Overloaded
from uniconv_hf.serve.view import ROWS_SHOWN

_HOW = (
    "Pass on the user's words, and keep one conversation_id for a conversation. It can make, change and cancel real "
    "bookings: if `awaiting` is `confirmation`, show the reply to the user and pass on their answer. "
    "The message /restart erases the conversation."
)


class Answer(BaseModel):
    reply: str
    awaiting: str | None = Field(
        default=None, description="`confirmation`, `choice`, or the detail that the reply asks for."
    )
    unclear: list[str] = Field(default=[], description="The parts of the message that were not understood.")
    state: State = {}
    match_count: int | None = None
    matches: list[Row] = Field(default=[], description=f"The first {ROWS_SHOWN}.")
    booking: dict[str, str] | None = Field(default=None, description="One that was made in this turn.")
    answer: tree.Answer | None = Field(default=None, description="What the reply tells from the tables.")
    sql: str | None = None
    choices: list[str] = Field(default=[], description="What is on offer while `awaiting` is `choice`.")
    confidence: float = 1.0


def mcp_server(dispatcher: Dispatcher) -> MCPServer:
    agent = dispatcher.agent
    server = MCPServer("uniconv", title=agent.title, version=version("uniconv-hf"), log_level="WARNING")

    @server.tool(description=f'Says a message to an assistant that greets with "{agent.greeting}" {_HOW}')
    async def say(
        conversation_id: Annotated[str, Field(min_length=1, max_length=MAX_SENDER_CHARACTERS)],
        message: Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS)],
    ) -> Answer:
        try:
            if message.strip().lower() in RESTART:
                await asyncio.wrap_future(dispatcher.erase(conversation_id))
                return Answer(reply=dispatcher.agent.greeting)
            turn = await asyncio.wrap_future(dispatcher.say(conversation_id, message))
        except (Overloaded, UniConvError) as error:
            raise ToolError(str(error)) from None
        fields = {name: getattr(turn, name) for name in Answer.model_fields}
        return Answer.model_validate(fields | {"matches": turn.matches[:ROWS_SHOWN]})

    return server

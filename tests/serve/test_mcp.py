import asyncio
import os
import sys

from mcp import Client, StdioServerParameters, stdio_client

CALLBACK = """
from uniconv_hf import Booking
print("loading")

def book(request):
    print("booking")
    return Booking("MINE1")
"""


def test_the_sdks_client_searches_and_books(tmp_path):
    (tmp_path / "noisy.py").write_text(CALLBACK)
    arguments = ["-m", "uniconv_hf", "mcp", "--book=noisy:book", "--confirm=always"]
    server = StdioServerParameters(command=sys.executable, args=arguments, cwd=tmp_path, env=dict(os.environ))

    async def talk():
        async with Client(stdio_client(server)) as client:

            async def say(id, message):
                return await client.call_tool("say", {"conversation_id": id, "message": message})

            [tool] = (await client.list_tools()).tools
            assert (tool.name, tool.input_schema["required"]) == ("say", ["conversation_id", "message"])
            proposal = await say("ann", "Book Izmir Grill for 4 people on Friday at 7pm")
            assert proposal.structured_content["awaiting"] == "confirmation"
            assert (await say("bob", "Yes")).structured_content["booking"] is None
            assert "MINE1" in (await say("ann", "Yes")).content[0].text
            assert [(await say(*wrong)).is_error for wrong in (("", "Hi"), ("ann", "x" * 1001))] == [True, True]

    asyncio.run(talk())

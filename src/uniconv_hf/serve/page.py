"""The chat page, in Gradio. Each visit is one conversation in the store, and nothing is kept of it in memory."""

import asyncio
import html
from typing import Any

import gradio as gr
from fastapi import FastAPI

from uniconv_hf.agent.agent import MAX_MESSAGE_CHARACTERS
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.dialogue import flatten
from uniconv_hf.schema import Schema
from uniconv_hf.serve.dispatcher import MAX_WAITING, Dispatcher, Overloaded

_TURNS_SHOWN = 100
_ROWS_SHOWN = 20
_STATE_COLUMNS = ["Domain", "Slot", "Value"]
_CSS = ".message { white-space: pre-wrap; } td, th { font-family: inherit; font-size: 13px; }"


def mount_page(app: FastAPI, dispatcher: Dispatcher) -> None:
    agent = dispatcher.agent
    greeting = [{"role": "assistant", "content": html.escape(agent.greeting)}]

    async def send(text: str | None, request: gr.Request) -> tuple[Any, ...]:
        sender = f"page-{request.session_hash}"
        try:
            turn = await asyncio.wrap_future(dispatcher.say(sender, text or ""))
        except Overloaded as error:
            raise gr.Error(str(error), print_exception=False) from None
        if turn.source == "refused":
            raise gr.Error(turn.reply, title="Not sent", print_exception=False)
        stored = await asyncio.to_thread(dispatcher.store.read, sender, _TURNS_SHOWN)
        said = [(("user", t.user), ("assistant", t.reply)) for t in (stored.turns if stored else ())]
        # Without Markdown, the chat still reads its messages as HTML.
        messages = [{"role": role, "content": html.escape(content)} for exchange in said for role, content in exchange]
        values = [[*pair, value] for pair, value in flatten(turn.state).items()]
        return "", greeting + messages, values, _matches(turn, agent.database.schema)

    async def restart(request: gr.Request) -> tuple[Any, ...]:
        await asyncio.wrap_future(dispatcher.erase(f"page-{request.session_hash}"))
        return "", greeting, [], gr.update(visible=False)

    with gr.Blocks(title="uniconv", analytics_enabled=False, fill_width=True) as page:
        with gr.Row():
            with gr.Column():
                chat = gr.Chatbot(
                    greeting,  # type: ignore[arg-type]
                    show_label=False,
                    height=520,
                    render_markdown=False,
                    allow_tags=False,
                    latex_delimiters=[],
                    buttons=[],
                    elem_id="chat",
                )
                with gr.Row(equal_height=True):
                    box = gr.Textbox(
                        label="Message",
                        show_label=False,
                        placeholder="Type a message",
                        max_length=MAX_MESSAGE_CHARACTERS,
                        max_lines=1,
                        autofocus=True,
                        submit_btn=True,
                        scale=5,
                        elem_id="message",
                    )
                    again = gr.Button("Start again", min_width=120)
            with gr.Column():
                table: dict[str, Any] = {"datatype": "str", "type": "array", "interactive": False, "buttons": []}
                state = gr.Dataframe(headers=_STATE_COLUMNS, label="State", elem_id="state", **table)
                rows = gr.Dataframe(visible=False, max_height=330, elem_id="matches", **table)
        events: dict[str, Any] = {"api_visibility": "private", "concurrency_limit": None, "show_progress": "hidden"}
        box.submit(send, box, [box, chat, state, rows], **events)
        for trigger in (again.click, chat.clear):
            trigger(restart, None, [box, chat, state, rows], **events)
    page.state_session_capacity = MAX_WAITING
    theme = gr.themes.Default(
        primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["system-ui", "sans-serif"]
    )
    gr.mount_gradio_app(
        app,
        page.queue(max_size=MAX_WAITING),
        "",
        theme=theme,
        css=_CSS,
        ssr_mode=False,
        footer_links=[],
        enable_monitoring=False,
    )


def _matches(turn: AgentTurn, schema: Schema) -> Any:
    is_narrowed = turn.query and (turn.query.conditions or turn.query.sort)
    if turn.match_count is None or turn.domain is None or not (turn.domain in turn.state or is_narrowed):
        return gr.update(visible=False)
    spec, rows = schema.domains[turn.domain], turn.matches[:_ROWS_SHOWN]
    slots = [slot for slot in dict.fromkeys([str(spec.key), *spec.slots]) if any(slot in row for row in rows)]
    headers = [schema.label(turn.domain, slot) for slot in slots or [str(spec.key)]]
    value = {"headers": headers, "data": [[row.get(slot, "") for slot in slots] for row in rows]}
    label = f"{turn.match_count} {'match' if turn.match_count == 1 else 'matches'}"
    return gr.update(visible=True, label=label, value=value)

"""The HTTP API and the chat page. It needs the `serve` extra."""

"""What every request passes first: the token, the limit on its body, and Gradio's routes that the page does not use."""

import base64
import binascii
import hmac
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 64 << 10
_OPEN = ("/health",)
_PAGE_ROUTES = re.compile(
    r"/gradio_api/(?:queue/(?:join|data)|heartbeat/\w+|info|app_id|startup-events|cancel|reset)/?"
)
_PAGE_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
"""The page can load nothing from another site. FastAPI's /docs and /redoc do, and are exempt."""


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, path, body = Headers(scope=scope), scope["path"], b""
        if self._token is not None and path not in _OPEN and not self._is_authorised(headers):
            reason = {"detail": "Send the token as `Authorization: Bearer TOKEN`, or as the password in a browser."}
            return await JSONResponse(reason, 401, {"WWW-Authenticate": 'Basic realm="uniconv"'})(scope, receive, send)
        if path.startswith("/gradio_api/") and not _PAGE_ROUTES.fullmatch(path):
            return await JSONResponse({"detail": "Not Found"}, 404)(scope, receive, send)
        is_whole, is_too_large = False, int(headers.get("content-length", 0)) > MAX_BODY_BYTES
        while not (is_whole or is_too_large):
            if (part := await receive())["type"] == "http.disconnect":
                return None
            body += part.get("body", b"")
            is_whole, is_too_large = not part.get("more_body"), len(body) > MAX_BODY_BYTES
        if is_too_large:
            reason = {"detail": f"The body is over the limit of {MAX_BODY_BYTES >> 10} KiB; send less."}
            return await JSONResponse(reason, 413)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start" and path not in ("/docs", "/redoc"):
                MutableHeaders(scope=message).update(
                    {"Content-Security-Policy": _PAGE_POLICY, "X-Content-Type-Options": "nosniff"}
                )
            await send(message)

        return await self._app(scope, replay, send_with_policy)

    def _is_authorised(self, headers: Headers) -> bool:
        scheme, _, credentials = headers.get("authorization", "").partition(" ")
        given = credentials.strip().encode("latin-1")
        if scheme.lower() == "basic":  # A browser cannot be asked for a bearer token, but it can for a password.
            try:
                given = base64.b64decode(given).partition(b":")[2]
            except binascii.Error:
                return False
        return scheme.lower() in ("bearer", "basic") and hmac.compare_digest(given, str(self._token).encode())

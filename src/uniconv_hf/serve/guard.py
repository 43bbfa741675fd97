"""What every request passes first: the token, the limit on its body, and the rules for other sites."""

import base64
import binascii
import hmac
import ipaddress
from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 64 << 10
PAGE = "/chat"
IS_STRANGER = "uniconv.is_stranger"
"""In a request's scope: whether it may come from beyond loopback, and no token vouches for it."""
NEEDS_TOKEN = "Beyond loopback, conversations are read and erased only with a token; set --token."
_OPEN = ("/health",)
_CONVERSATIONS = "/conversations/"
_FORWARDED = ("forwarded", "x-forwarded-for", "x-real-ip")
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'"
"""The page can load nothing from another site. FastAPI's /docs and /redoc do, and are exempt."""


class Cors(CORSMiddleware):
    def preflight_response(self, request_headers: Headers) -> Response:
        response = super().preflight_response(request_headers)
        reason = {"detail": f"{bytes(response.body).decode()}."}
        return response if response.status_code == 200 else JSONResponse(reason, response.status_code)


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, embed: Sequence[str] = (), is_exposed: bool = False) -> None:
        """If the page is to be `embed`ded in some sites, it needs no token, and only those may frame it."""
        self._app, self._token, self._is_page_open, self._is_exposed = app, token, bool(embed), is_exposed
        self._policy = _POLICY + f"; frame-ancestors 'self' {' '.join(embed)}" * bool(embed)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, path, body = Headers(scope=scope), scope["path"], b""
        is_open = path in _OPEN or (self._is_page_open and f"{path}/".startswith(f"{PAGE}/"))
        if self._token is not None and not is_open and not self._is_authorised(headers):
            reason = {"detail": "Send the token as `Authorization: Bearer TOKEN`, or as the password in a browser."}
            return await JSONResponse(reason, 401, {"WWW-Authenticate": 'Basic realm="uniconv"'})(scope, receive, send)
        scope[IS_STRANGER] = self._token is None and (self._is_exposed or _is_from_afar(scope, headers))
        if scope[IS_STRANGER] and f"{path.removeprefix(scope.get('root_path', ''))}/".startswith(_CONVERSATIONS):
            return await JSONResponse({"detail": NEEDS_TOKEN}, 403)(scope, receive, send)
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
                    {"Content-Security-Policy": self._policy, "X-Content-Type-Options": "nosniff"}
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


def _is_from_afar(scope: Scope, headers: Headers) -> bool:
    """A proxy on this machine says that it forwards. A client with no address is a test's, or on a Unix socket."""
    if any(name in headers for name in _FORWARDED):
        return True
    try:
        address = ipaddress.ip_address((scope.get("client") or [""])[0])
    except ValueError:
        return False
    return not (getattr(address, "ipv4_mapped", None) or address).is_loopback

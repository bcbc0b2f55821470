"""The page's files and its socket, on this machine's loopback address and for this page alone."""

import contextlib
import json
import logging
import os
import socket
import threading
from collections.abc import Iterator
from http import HTTPStatus
from importlib import resources
from pathlib import PurePosixPath

from pydantic import ValidationError
from websockets import CloseCode, ConnectionClosed, Headers, Request, Response, WebSocketException
from websockets.sync.server import ServerConnection, serve

from gymgen.core.errors import Option, refusal
from gymgen.play.controls import Controls
from gymgen.play.session import Latest, Session

HOST = "127.0.0.1"
USUAL_PORTS = range(27640, 27648)  # So that a page finds the server again after a restart.
LARGEST_MESSAGE_BYTES = 4096
# Stated here, since the Windows registry often calls a .js file plain text, and browsers then refuse the module.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".css": "text/css",
    ".glb": "model/gltf-binary",
}
_POLICY = "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"


def _response(status: HTTPStatus, body: bytes, content_type: str = "text/plain") -> Response:
    headers = {
        "Content-Type": content_type,
        "Content-Length": str(len(body)),
        "Content-Security-Policy": _POLICY,
        "Cross-Origin-Resource-Policy": "same-origin",
        "Cache-Control": "no-store",
        "Connection": "close",
    }
    return Response(status.value, status.phrase, Headers(headers), body)


def _listener(port: int | None) -> socket.socket:
    for usual in USUAL_PORTS if port is None else ():
        with contextlib.suppress(OSError):
            return socket.create_server((HOST, usual))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        what = f"port {port} cannot be used ({os.strerror(error.errno or 0)})"
        raise refusal(Option("port"), what, "choose another, or leave it out to get a free one") from None


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Browsers open connections ahead of need and drop them, which the library would log as failures."""
    _, error, _ = record.exc_info or (None, None, None)
    return not isinstance(error, WebSocketException | EOFError | OSError)


@contextlib.contextmanager
def serving(latest: Latest, port: int | None) -> Iterator[str]:
    """Serves in the background, and gives the page's address."""
    files = resources.files(__package__).joinpath("page").iterdir()
    page = {each.name: each.read_bytes() for each in files if PurePosixPath(each.name).suffix in _TYPES}
    listener = _listener(port)
    port = listener.getsockname()[1]
    # Another site can point a name of its own at this address, so the name is checked as well as the origin.
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    def route(connection: ServerConnection, request: Request) -> Response | None:
        host = request.headers.get_all("Host")
        origins = request.headers.get_all("Origin")
        if len(host) != 1 or host[0] not in hosts or origins not in ([], [f"http://{host[0]}"]):
            return _response(HTTPStatus.FORBIDDEN, b"This server answers only its own page.\n")
        name = request.path.partition("?")[0].removeprefix("/") or "index.html"
        if name == "socket":
            return None
        body = page.get(name) or latest.stage.models.get(name)
        return (
            _response(HTTPStatus.OK, body, _TYPES[PurePosixPath(name).suffix])
            if body
            else _response(HTTPStatus.NOT_FOUND, b"")
        )

    def converse(connection: ServerConnection) -> None:
        session = Session(latest)
        try:
            for message in connection:
                connection.send(json.dumps(session.advance(Controls.model_validate_json(message))))
        except ValidationError:
            connection.close(CloseCode.INVALID_DATA)
        except ConnectionClosed:
            pass

    logger = logging.getLogger(__name__)
    logger.addFilter(_is_worth_logging)
    with serve(
        converse, sock=listener, process_request=route, max_size=LARGEST_MESSAGE_BYTES, logger=logger, compression=None
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{port}/"

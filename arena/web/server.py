"""The web server."""

import mimetypes
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena.errors import ArenaError, InputError
from arena.ladder.uploads import Refusal
from arena.lobby.house_bots import HouseBots
from arena.lobby.lobby import open_lobby
from arena.progress import Report, Serving
from arena.protocol.listener import is_loopback
from arena.store.store import DamagedMatch
from arena.web.guards import Guard, PublicHost
from arena.web.ladder import organiser
from arena.web.ladder import routes as ladder_routes
from arena.web.ladder.callers import explain_refusal
from arena.web.ladder.rates import Rates
from arena.web.proxying import HeadAsGet, UnderPath
from arena.web.readers import Readers, ToReaders
from arena.web.rendering import STATIC, offer_play, render
from arena.web.results.routes import read_only_routes
from arena.web.tables import routes as table_routes
from arena.web.tables.reviews import Reviews

# On Windows any program can change these in the registry, and a browser then refuses the files.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@dataclass(frozen=True)
class Hosting:
    home: Path
    host: str
    port: int
    allowed_hosts: Sequence[PublicHost]
    bots: HouseBots | None  # None if it offers no tables
    pace: float
    root_path: str = ""
    notes: bool = False  # whether replays show the bots' notes

    @property
    def play(self) -> bool:
        return self.bots is not None

    def host_names(self) -> set[str] | None:
        """The only names that the server answers to. None if it is open to other machines under any name."""
        if not self.allowed_hosts and not is_loopback(self.host):
            return None
        return {"localhost", "127.0.0.1", "::1", self.host, *(public.name for public in self.allowed_hosts)}


class Pages(NamedTuple):
    """What a reader must know of the `Hosting`."""

    home: Path
    play: bool
    notes: bool
    reviews: bool  # of matches at the tables


def _explain(request: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, HTTPException) else None
    if request.scope["path"].startswith("/api/") and not status and not isinstance(error, RequestValidationError):
        return JSONResponse({"error": "the ladder cannot be used just now; try again later"}, 503)
    if request.method == "POST":  # the lobby's messages are written for guests
        message = str(error) if isinstance(error, InputError) else "that request is not understood"
        return JSONResponse({"error": message}, status or 400)
    root = "../" * (request.scope["path"].count("/") - 1) or "./"
    # Arena's other messages name paths on this machine, so a visitor gets a plainer one.
    if isinstance(error, InputError | RequestValidationError | HTTPException):
        return HTMLResponse(render("error", message="There is no such page.", root=root), status or 404)
    message = "These results cannot be read just now."
    if isinstance(error, DamagedMatch):
        message = f"The match {error.match_id} is damaged in the database. A backup may hold it."
    return HTMLResponse(render("error", message=message, root=root), 500)


def _read_only_routers(pages: Pages) -> list[APIRouter]:
    always = [read_only_routes(pages.home, with_notes=pages.notes), ladder_routes.read_only, organiser.read_only]
    return [*always, table_routes.read_only] if pages.play else always


def _make_site(pages: Pages) -> FastAPI:
    """With only the routes that a reader answers."""
    offer_play(pages.play)
    site = FastAPI(openapi_url=None)
    site.state.home = pages.home
    site.state.offers_reviews = pages.reviews
    for router in _read_only_routers(pages):
        site.include_router(router)
    for kind in (ArenaError, OSError, RequestValidationError, HTTPException):
        site.add_exception_handler(kind, _explain)
    site.add_exception_handler(Refusal, explain_refusal)
    return site


def make_app(hosting: Hosting, report: Report) -> FastAPI:
    pages = Pages(hosting.home, hosting.play, hosting.notes, reviews=bool(hosting.bots and hosting.bots.can_review))
    readers = Readers(partial(_make_site, pages))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            stack.callback(readers.close)
            if hosting.bots:
                lobby = open_lobby(hosting.bots, hosting.home, hosting.pace, report)
                app.state.lobby = await stack.enter_async_context(lobby)
                app.state.reviews = Reviews(hosting.home, hosting.bots)
                stack.push_async_callback(app.state.reviews.close)
            yield

    for ending, kind in _TYPES.items():
        mimetypes.add_type(kind, ending)
    app = _make_site(pages)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.include_router(ladder_routes.routes)
    app.include_router(organiser.routes)
    if hosting.play:
        app.include_router(table_routes.routes)
    app.router.lifespan_context = lifespan
    app.state.lobby = None
    app.state.readers = readers
    app.state.rates = Rates()
    routes = [route for router in _read_only_routers(pages) for route in router.routes]
    uploads = {
        root + path for root in ("", hosting.root_path) for path in (ladder_routes.UPLOADS, ladder_routes.TRIALS)
    }
    # A request meets the last of these first.
    app.add_middleware(ToReaders, readers=readers, routes=routes)
    app.add_middleware(UnderPath, root_path=hosting.root_path)
    app.add_middleware(Guard, names=hosting.host_names(), public_hosts=hosting.allowed_hosts, uploads=uploads)
    app.add_middleware(HeadAsGet)
    return app


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Putting the tables away first ends their streams, which would otherwise be waited for."""
        assert isinstance(self.config.app, FastAPI)
        if lobby := self.config.app.state.lobby:
            await lobby.close()
        await super().shutdown(sockets)


def serve_site(hosting: Hosting, report: Report) -> None:
    with _listen(hosting.host, hosting.port) as listening:
        config = uvicorn.Config(
            make_app(hosting, report), loop="asyncio", log_level="warning", timeout_graceful_shutdown=2
        )
        _, port, *_ = listening.getsockname()
        report(Serving(hosting.host, port, hosting.root_path))
        _Server(config).run([listening])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family)
    except OSError as error:
        raise ArenaError(f"cannot listen on {host}:{port}: {error.strerror}; choose another --port or --host") from None
    # Connections inherit it. asyncio would not set it on these, and a reply's second part would wait 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening

"""The web server."""

import socket
from collections.abc import Awaitable, Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena.errors import ArenaError, InputError
from arena.web.pages import STATIC, render
from arena.web.results import results_routes

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def make_app(home: Path) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.include_router(results_routes(home))

    @app.middleware("http")
    async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    def explain(_request: Request, error: Exception) -> Response:
        # Arena's own messages name paths on this machine, so a visitor gets a plainer one.
        status, message = 500, "These results cannot be read just now."
        if isinstance(error, InputError | RequestValidationError | HTTPException):
            status, message = getattr(error, "status_code", 404), "There is no such page."
        return HTMLResponse(render("error", message=message), status)

    for kind in (ArenaError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, explain)
    return app


def serve_site(home: Path, host: str, port: int, say: Callable[[str], None]) -> None:
    try:
        listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ArenaError(f"cannot listen on {host}:{port}: {error.strerror}; choose another --port or --host") from None
    with listening:
        config = uvicorn.Config(make_app(home), log_level="warning", timeout_graceful_shutdown=1)
        say(f"Serving on http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}/ (Ctrl-C stops it)")
        uvicorn.Server(config).run([listening])

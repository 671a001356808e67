"""Who is calling, and how a call is refused. A token comes only in the Authorization header, which no log keeps."""

from contextlib import suppress
from http import HTTPStatus
from math import ceil
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import Depends, Request, Response
from fastapi import Path as InPath
from fastapi.responses import JSONResponse
from starlette.concurrency import run_in_threadpool

from arena.competition.kinds import read_ladder
from arena.course.invitations import opens_organisers_page, owner_of
from arena.errors import ArenaError
from arena.ladder.uploads import NotAllowed, OverQuota, Refusal, TooLarge
from arena.store.folder import Folder
from arena.web.ladder.rates import Rates, TooFast
from arena.web.results.routes import ladders_in

Number = Annotated[int, InPath(ge=0, lt=2**63)]


class UnknownToken(Refusal):
    pass


class NotFound(Refusal):
    pass


class Caller(NamedTuple):
    folder: Folder
    name: str


def explain_refusal(_request: Request, refusal: Exception) -> Response:
    body = {"error": str(refusal)}
    match refusal:
        case UnknownToken():
            return JSONResponse(body, HTTPStatus.UNAUTHORIZED, {"WWW-Authenticate": "Bearer"})
        case NotAllowed():
            return JSONResponse(body, HTTPStatus.FORBIDDEN)
        case NotFound():
            return JSONResponse(body, HTTPStatus.NOT_FOUND)
        case TooLarge():
            return JSONResponse(body, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        case OverQuota() | TooFast():
            return JSONResponse(body, HTTPStatus.TOO_MANY_REQUESTS, {"Retry-After": str(ceil(refusal.wait_s))})
    return JSONResponse(body, HTTPStatus.BAD_REQUEST)


def rates_of(request: Request) -> Rates:
    rates: Rates = request.app.state.rates
    return rates


def _token_of(request: Request) -> str:
    return request.headers.get("authorization", "").partition(" ")[2]


def current_ladders(home: Path) -> list[Folder]:
    """Without the seasons that a later one here follows. Those hold links that may have been replaced since."""
    folders = ladders_in(home)
    if len(folders) < 2:
        return folders
    created = {}
    followed: set[str] = set()
    for folder in folders:
        with suppress(ArenaError), read_ladder(folder) as ladder:
            created[folder] = ladder.created.isoformat()
            followed.update(ladder.terms.earlier_seasons)
    return [folder for folder in folders if created.get(folder) not in followed]


def _find_author(home: Path, token: str) -> Caller:
    """A site may hold several ladders. The token tells which is meant."""
    for folder in current_ladders(home):
        if name := owner_of(token, folder):
            return Caller(folder, name)
    raise UnknownToken("this token is not known here; it may have been replaced, so ask the organiser")


def _find_organised(home: Path, token: str) -> Folder:
    for folder in current_ladders(home):
        if opens_organisers_page(token, folder):
            return folder
    raise UnknownToken("this is not the organiser's token; `arena ladder organiser` makes a new link")


async def _author(request: Request) -> Caller:
    caller = await run_in_threadpool(_find_author, request.app.state.home, _token_of(request))
    rates_of(request).spend(caller)
    return caller


async def _organised(request: Request) -> Folder:
    folder = await run_in_threadpool(_find_organised, request.app.state.home, _token_of(request))
    rates_of(request).spend(folder)
    return folder


Author = Annotated[Caller, Depends(_author)]
Organised = Annotated[Folder, Depends(_organised)]  # the ladder whose organiser is calling

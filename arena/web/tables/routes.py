"""The routes to people's tables. The async ones run in the referee's own loop; the others go to web/readers.py."""

import re
import secrets
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from pydantic import AfterValidator, BaseModel, Field

from arena.errors import InputError
from arena.game.rules import PRESETS, Rules
from arena.lobby.lobby import Lobby
from arena.lobby.table import Table
from arena.store.reviews import kept_review
from arena.store.table_matches import has_match, kept_match
from arena.text import printable
from arena.web.rendering import render
from arena.web.results.pages import replay_page
from arena.web.results.replay import part_script
from arena.web.tables.finished import finished_page
from arena.web.tables.reviews import Reviews
from arena.web.tables.stream import table_events

_COOKIE = "arena_guest"
_COOKIE_SECONDS = 30 * 24 * 60 * 60
_LONGEST_NAME = 24
_MOST_STREAMS_FOR_ONLOOKERS = 20
_MOST_STREAMS = 40  # more, so that onlookers cannot shut out the guests who have a seat

routes = APIRouter(prefix="/play")
read_only = APIRouter(prefix="/play")  # see `arena.web.readers`


def _tidy_name(name: str) -> str:
    one_line = " ".join(name.split())
    return printable(one_line)[:_LONGEST_NAME] or "Guest"


def _known_preset(name: str) -> str:
    return Rules.of(name).preset


Name = Annotated[str, Field(max_length=_LONGEST_NAME), AfterValidator(_tidy_name)]
Intent = Annotated[str, Field(max_length=64)]  # a key of the sender's choice, the same when a request is sent again


class Joining(BaseModel):
    name: Name = "Guest"


class Opening(Joining):
    seats: Literal[2, 3, 4]
    preset: Annotated[str, AfterValidator(_known_preset)]
    target: Literal[500, 1000]
    bombs: bool
    move_time: Annotated[int, Field(ge=5, le=300)]
    bots: list[str]
    intent: Intent = ""


class Filling(BaseModel):
    bot: str
    intent: Intent = ""


class Moving(BaseModel):
    decision: int
    move: str


class Reviewing(BaseModel):
    seat: Annotated[int, Field(ge=0)]


def _cookie(request: Request) -> str | None:
    cookie = request.cookies.get(_COOKIE, "")
    return cookie if re.fullmatch("[0-9a-f]{32}", cookie) else None


async def _guest(request: Request) -> str:
    if not (guest := _cookie(request)):
        raise InputError("playing needs a cookie; allow it, and load the page again")
    return guest


async def _lobby(request: Request) -> Lobby:
    lobby: Lobby = request.app.state.lobby
    return lobby


async def _home(request: Request) -> Path:
    home: Path = request.app.state.home
    return home


Home = Annotated[Path, Depends(_home)]
Guest = Annotated[str, Depends(_guest)]
TheLobby = Annotated[Lobby, Depends(_lobby)]


async def _table(table_id: str, lobby: TheLobby) -> Table:
    if table_id not in lobby.tables:
        raise InputError("this table is closed")
    return lobby.tables[table_id]


TheTable = Annotated[Table, Depends(_table)]


async def _seat(table: TheTable, guest: Guest) -> int:
    if (seat := table.seat_of(guest)) is None:
        raise InputError("you have no seat at this table")
    return seat


OwnSeat = Annotated[int, Depends(_seat)]


def _page(request: Request, template: str, **values: object) -> Response:
    response = HTMLResponse(render(template, root="../", **values))
    guest = _cookie(request) or secrets.token_hex(16)
    over_https = request.url.scheme == "https"
    # With no path given, the cookie is for the page's own folder, wherever a proxy has put that.
    response.set_cookie(_COOKIE, guest, max_age=_COOKIE_SECONDS, path=None, httponly=True, secure=over_https)
    return response


@routes.get("/")
async def lobby_page(request: Request, lobby: TheLobby) -> Response:
    guest = _cookie(request) or ""
    return _page(request, "lobby", tables=lobby.listed(guest), guest=guest, bots=list(lobby.bots), presets=PRESETS)


@routes.post("/tables")
async def open_table(form: Opening, guest: Guest, lobby: TheLobby) -> dict[str, str]:
    rules = Rules.of(form.preset, target=form.target, bombs=form.bombs)
    table = lobby.open(guest, form.name, rules, form.seats, form.move_time, form.bots, form.intent)
    return {"id": table.id}


@read_only.get("/finished", response_class=HTMLResponse)
def finished(home: Home, page: Annotated[int, Query(ge=1)] = 1) -> str:
    return finished_page(home, page)


@routes.get("/{table_id}")
async def table_page(table_id: str, request: Request, lobby: TheLobby) -> Response:
    if table_id in lobby.tables:
        return _page(request, "table", table=lobby.tables[table_id], bots=list(lobby.bots))
    if has_match(lobby.home, table_id):
        return RedirectResponse(f"{table_id}/replay")
    if table_id in lobby.without_their_bots:
        page = render(
            "error", message="This table waits until the host offers its bot again.", section="Play", root="../"
        )
        return HTMLResponse(page, status_code=HTTPStatus.SERVICE_UNAVAILABLE)
    page = render("error", message="This table is closed.", section="Play", root="../")
    return HTMLResponse(page, status_code=HTTPStatus.NOT_FOUND)


@read_only.get("/{table_id}/replay", response_class=HTMLResponse)
def replay(table_id: str, home: Home, request: Request, review: str = "") -> str:
    record = kept_match(home, table_id)
    offers_reviews = request.app.state.offers_reviews
    return replay_page(record, review=kept_review(review, record), offers_reviews=offers_reviews, root="../../")


@routes.post("/{table_id}/review")
async def ask_for_review(table_id: str, form: Reviewing, request: Request) -> dict[str, Any]:
    reviews: Reviews = request.app.state.reviews
    return reviews.ask(table_id, form.seat)


@read_only.get("/{table_id}/deals-{match_id}-{part}.js")
def replay_deals(table_id: str, part: int, home: Home) -> Response:
    return Response(part_script(kept_match(home, table_id), part), media_type="text/javascript")


@routes.post("/{table_id}/join")
async def join(form: Joining, table: TheTable, guest: Guest, lobby: TheLobby) -> None:
    lobby.join(table, guest, form.name)


@routes.post("/{table_id}/bot")
async def add_bot(form: Filling, table: TheTable, guest: Guest, _seat: OwnSeat, lobby: TheLobby) -> None:
    lobby.add_bot(table, guest, form.bot, form.intent)


@routes.post("/{table_id}/move")
async def move(form: Moving, table: TheTable, seat: OwnSeat) -> None:
    table.people[seat].answer(form.decision, form.move)


@routes.post("/{table_id}/seen")
async def seen(table: TheTable, seat: OwnSeat) -> None:
    table.people[seat].has_arrived()


@routes.post("/{table_id}/leave")
async def leave(table: TheTable, seat: OwnSeat) -> None:
    table.leave(seat)


@routes.get("/{table_id}/events")
async def events(table: TheTable, guest: Guest) -> Response:
    is_onlooker = table.seat_of(guest) is None
    most_streams = _MOST_STREAMS_FOR_ONLOOKERS if is_onlooker else _MOST_STREAMS
    if table.watchers >= most_streams:
        raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS)
    unbuffered = {"X-Accel-Buffering": "no"}  # or nginx would hold the events back
    return StreamingResponse(table_events(table, guest), media_type="text/event-stream", headers=unbuffered)

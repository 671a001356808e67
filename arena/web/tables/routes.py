"""The routes to people's tables. They are all async, so that they run in the referee's own loop."""

import asyncio
import contextlib
import json
import re
import secrets
import time
from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from pydantic import AfterValidator, BaseModel, Field

from arena.errors import InputError
from arena.game.rules import Rules
from arena.lobby.lobby import Lobby
from arena.lobby.table import Table
from arena.store.table_matches import has_match, kept_match
from arena.text import printable
from arena.web.rendering import render
from arena.web.results.pages import replay_page
from arena.web.tables.state import state_for

_COOKIE, _COOKIE_S = "arena_guest", 30 * 86_400
_LOOK_S, _MOST_STREAMS = 2.0, 20
Name = Annotated[
    str, Field(max_length=24), AfterValidator(lambda name: printable(" ".join(name.split()))[:24] or "Guest")
]
routes = APIRouter(prefix="/play")


class Joining(BaseModel):
    name: Name = "Guest"


class Opening(Joining):
    seats: Literal[2, 3, 4]
    preset: Literal["online", "classic"]
    target: Literal[500, 1000]
    bombs: bool
    move_time: Annotated[int, Field(ge=5, le=300)]
    bots: list[str]


class Filling(BaseModel):
    bot: str


class Moving(BaseModel):
    decision: int
    move: str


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
    response = HTMLResponse(render(template, **values))
    guest = _cookie(request) or secrets.token_hex(16)
    response.set_cookie(_COOKIE, guest, _COOKIE_S, path="/play", httponly=True, secure=request.url.scheme == "https")
    return response


@routes.get("/")
async def lobby_page(request: Request, lobby: TheLobby) -> Response:
    guest = _cookie(request) or ""
    return _page(request, "lobby", tables=lobby.listed(guest), guest=guest, bots=list(lobby.bots))


@routes.post("/tables")
async def open_table(order: Opening, guest: Guest, lobby: TheLobby) -> dict[str, str]:
    rules = Rules.of(order.preset, target=order.target, bombs=order.bombs)
    return {"id": lobby.open(guest, order.name, rules, order.seats, order.move_time, order.bots).id}


@routes.get("/{table_id}")
async def table_page(table_id: str, request: Request, lobby: TheLobby) -> Response:
    if table_id in lobby.tables:
        return _page(request, "table", table=lobby.tables[table_id], bots=list(lobby.bots))
    if has_match(lobby.home, table_id):
        return RedirectResponse(f"/play/{table_id}/replay")
    return HTMLResponse(render("error", message="This table is closed.", section="Play"), 404)


@routes.get("/{table_id}/replay", response_class=HTMLResponse)
def replay(table_id: str, lobby: TheLobby) -> str:
    return replay_page(kept_match(lobby.home, table_id))


@routes.post("/{table_id}/join")
async def join(order: Joining, table: TheTable, guest: Guest, lobby: TheLobby) -> None:
    lobby.join(table, guest, order.name)


@routes.post("/{table_id}/bot")
async def add_bot(order: Filling, table: TheTable, _seat: OwnSeat, lobby: TheLobby) -> None:
    lobby.add_bot(table, order.bot)


@routes.post("/{table_id}/move")
async def move(order: Moving, table: TheTable, seat: OwnSeat) -> None:
    table.people[seat].answer(order.decision, order.move)


@routes.post("/{table_id}/leave")
async def leave(table: TheTable, seat: OwnSeat) -> None:
    table.leave(seat)


@routes.get("/{table_id}/events")
async def events(table: TheTable, guest: Guest) -> Response:
    if table.watchers >= _MOST_STREAMS * (1 if table.seat_of(guest) is None else 2):  # onlookers cannot shut guests out
        raise HTTPException(429)
    return StreamingResponse(_states(table, guest), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


async def _states(table: Table, guest: str) -> AsyncIterator[str]:
    """A state is sent only when it differs for this guest: even an empty message could betray another's move."""
    sent = None
    table.watchers += 1
    try:
        while True:
            news, state = table.news, state_for(table, guest)
            person = table.people.get(state["you"])
            if person:
                person.last_seen = time.monotonic()
            if state != sent:
                left = {"seconds": person.deadline - time.monotonic()} if person and person.question else {}
                yield f"retry: 1000\ndata: {json.dumps(state | left)}\n\n"
                sent = state
            if table.closed:
                return
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), _LOOK_S)
    finally:
        table.watchers -= 1

"""The routes for a ladder's organiser, and for whatever watches the server. People's details never go in an address."""

from collections.abc import Callable
from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Body, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import AwareDatetime
from starlette.concurrency import run_in_threadpool

from arena.competition.kinds import open_ladder, read_ladder
from arena.competition.ladder import Ladder
from arena.competition.people import Person, who_may_be
from arena.course.invitations import Invitation, invite, renew
from arena.course.roster import Invitee
from arena.dates import moment
from arena.errors import ArenaError, InputError
from arena.intake.source import checked_name
from arena.ladder.creating import extend
from arena.ladder.renaming import rename
from arena.ladder.status import status_of
from arena.ladder.uploads import Refusal
from arena.store.folder import Folder
from arena.store.names import all_authors, changing_names
from arena.web.ladder.callers import NotFound, Number, Organised, current_ladders
from arena.web.ladder.overview import marks, organisers_panels
from arena.web.rendering import render

Outcome = TypeVar("Outcome")
Reply = dict[str, str]  # `notice`, and perhaps a `link`
Text = Annotated[str, Body(embed=True)]

routes = APIRouter(prefix="/api/organiser")
read_only = APIRouter()  # see `arena.web.readers`


@read_only.get("/health")
def health(request: Request) -> Response:
    """Anybody may ask, so it names nobody."""
    ladders: dict[str, Any] = {}
    failures = []
    for folder in current_ladders(request.app.state.home):
        try:
            with read_ladder(folder) as ladder:
                status = status_of(ladder)
        except ArenaError:
            failures.append("a ladder's database cannot be read")
        else:
            ladders[folder.path.name] = status.public_json()
            failures += status.failures
    body = {"ok": not failures, "reason": "; ".join(dict.fromkeys(failures)), "ladders": ladders}
    return JSONResponse(body, HTTPStatus.SERVICE_UNAVAILABLE if failures else HTTPStatus.OK)


@read_only.get("/organiser", response_class=HTMLResponse)
def organisers_page() -> str:
    """The same for everyone. Its script fetches the rest with the token."""
    return render("organiser")


@routes.get("/panels", response_class=HTMLResponse)
async def panels(request: Request, folder: Organised, chosen: int | None = None) -> Response:
    return HTMLResponse(await request.app.state.readers.run(organisers_panels, folder, chosen))


@routes.get("/marks")
async def download_marks(request: Request, folder: Organised) -> Response:
    return Response(await request.app.state.readers.run(marks, folder), media_type="text/csv")


async def _change(folder: Folder, change: Callable[[Ladder], Outcome]) -> Outcome:
    """The organiser may read any message."""

    def carry_out() -> Outcome:
        with open_ladder(folder.path) as ladder:
            try:
                return change(ladder)
            except Refusal:
                raise
            except InputError as error:
                raise Refusal(str(error)) from None

    return await run_in_threadpool(carry_out)


def _name_with(author_id: int, ladder: Ladder) -> str:
    for author in all_authors(ladder.store):
        if author.id == author_id:
            return author.name
    raise NotFound("there is no such name on this ladder")


def _with_link(invitation: Invitation) -> Reply:
    replaced = " The earlier one no longer works." if invitation.replaces else ""
    notice = f"Send {invitation.person}, who plays as {invitation.name}, this link. It is shown only once.{replaced}"
    return {"notice": notice, "link": invitation.link}


@routes.post("/people")
async def invite_person(folder: Organised, full_name: Text, identifier: Text = "") -> Reply:
    def change(ladder: Ladder) -> Reply:
        name = checked_name(full_name)
        details = {"name": name}
        if identifier.strip():
            details["email" if "@" in identifier else "student number"] = identifier.strip()
        person = Person(name, details)
        if known := who_may_be(person, [each for team in ladder.people().values() for each in team]):
            raise Refusal(f"that may be {known[0]}, who is here already; renew their link, or give another number")
        (invitation,) = invite(ladder, names=[], roster=[Invitee(person)])
        return _with_link(invitation)

    return await _change(folder, change)


@routes.post("/people/{person_id}/link")
async def renew_link(folder: Organised, person_id: Number) -> Reply:
    return _with_link(await _change(folder, lambda ladder: renew(ladder, person_id)))


@routes.post("/names/{author_id}/closes")
async def extend_deadline(
    folder: Organised, author_id: Number, closes: Annotated[AwareDatetime, Body(embed=True)]
) -> Reply:
    def change(ladder: Ladder) -> Reply:
        name = _name_with(author_id, ladder)
        if closes < datetime.now(closes.tzinfo):
            raise Refusal(f"{moment(closes)} is in the past")
        extend(ladder, name, closes)
        return {"notice": f"{name} can upload until {moment(closes)}."}

    return await _change(folder, change)


@routes.post("/names/{author_id}/name")
async def change_name(folder: Organised, author_id: Number, name: Text) -> Reply:
    def change(ladder: Ladder) -> Reply:
        old = _name_with(author_id, ladder)
        is_done = rename(ladder, old, name)
        return {"notice": f"{old} is now {name}." if is_done else f"{old} becomes {name} within about ten minutes."}

    return await _change(folder, change)


@routes.post("/names/{author_id}/withdrawn")
async def set_withdrawn(folder: Organised, author_id: Number, withdrawn: Annotated[bool, Body(embed=True)]) -> Reply:
    def change(ladder: Ladder) -> Reply:
        name = _name_with(author_id, ladder)
        with changing_names(ladder.store) as stored:
            if withdrawn:
                stored.withdraw(name)
            else:
                stored.bring_back(stored.author(name))
        return {"notice": f"{name} is withdrawn." if withdrawn else f"{name} is back."}

    return await _change(folder, change)

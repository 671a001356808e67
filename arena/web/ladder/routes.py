"""The routes for a ladder's authors. A token comes only in the Authorization header, which no log keeps."""

import asyncio
from contextlib import ExitStack
from http import HTTPStatus
from math import ceil
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, Request, Response
from fastapi import Path as InPath
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from arena.competition.kinds import open_ladder, read_competition, read_ladder
from arena.course.invitations import owner_of
from arena.errors import InputError
from arena.ladder.renaming import rename
from arena.ladder.uploads import (
    NotAllowed,
    OverQuota,
    Refusal,
    TooLarge,
    arriving,
    check_may_rename,
    check_may_upload,
    check_size,
    queue_return,
)
from arena.store.folder import Folder
from arena.store.versions import uploads_of, versions_of
from arena.web.ladder.private import authors_download, authors_panels, state_of
from arena.web.ladder.rates import Rates, TooFast
from arena.web.rendering import render
from arena.web.results.routes import folders_in

UPLOADS = "/api/uploads"
_SILENCE_S = 60.0  # after which an upload that has stalled is given up
_DOWNLOAD_COST = 30  # requests
_RENAME_COST = 10
_HEADER = {"WWW-Authenticate": "Bearer"}

Number = Annotated[int, InPath(ge=0, lt=2**63)]
routes = APIRouter()
read_only = APIRouter()  # see `arena.web.readers`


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
            return JSONResponse(body, HTTPStatus.UNAUTHORIZED, _HEADER)
        case NotAllowed():
            return JSONResponse(body, HTTPStatus.FORBIDDEN)
        case NotFound():
            return JSONResponse(body, HTTPStatus.NOT_FOUND)
        case TooLarge():
            return JSONResponse(body, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        case OverQuota() | TooFast():
            return JSONResponse(body, HTTPStatus.TOO_MANY_REQUESTS, {"Retry-After": str(ceil(refusal.wait_s))})
    return JSONResponse(body, HTTPStatus.BAD_REQUEST)


def _find_caller(home: Path, token: str) -> Caller:
    """A site may hold several ladders. The token tells which is meant."""
    for folder in folders_in(home).values():
        if folder.uploads.is_dir() and (name := owner_of(token, folder)):
            return Caller(folder, name)
    raise UnknownToken("this token is not known here; it may have been replaced, so ask the organiser")


async def _caller(request: Request) -> Caller:
    _scheme, _, token = request.headers.get("authorization", "").partition(" ")
    caller = await run_in_threadpool(_find_caller, request.app.state.home, token)
    _rates(request).spend(caller)
    return caller


def _rates(request: Request) -> Rates:
    rates: Rates = request.app.state.rates
    return rates


Author = Annotated[Caller, Depends(_caller)]


@read_only.get("/me", response_class=HTMLResponse)
def authors_page() -> str:
    """The same for everyone. Its script fetches the rest with the token."""
    return render("author")


@routes.get("/api/panels", response_class=HTMLResponse)
async def panels(request: Request, author: Author) -> Response:
    return HTMLResponse(await request.app.state.readers.run(authors_panels, *author))


@routes.get("/api/download")
async def download(request: Request, author: Author) -> Response:
    _rates(request).spend(author, _DOWNLOAD_COST)
    if not await run_in_threadpool(_has_uploaded, author):
        raise NotFound("there is nothing to download before your first upload")
    return Response(await request.app.state.readers.run(authors_download, *author), media_type="application/zip")


def _has_uploaded(author: Caller) -> bool:
    with read_competition(author.folder) as tournament:
        return bool(uploads_of(tournament.store, author.name))


@routes.get(UPLOADS)
async def ask_before_uploading(author: Author, size: int = 0) -> dict[str, object]:
    """Refuses as an upload of this size would be refused. A sender that is cut off might not hear why."""

    def check() -> str:
        with read_ladder(author.folder) as ladder:
            check_may_upload(ladder, author.name)
            check_size(ladder, size)
            return ladder.name

    return {"name": author.name, "ladder": await run_in_threadpool(check)}


@routes.post(UPLOADS, status_code=HTTPStatus.ACCEPTED)
async def upload(request: Request, author: Author, file: str = "") -> dict[str, object]:
    """The body is the file itself, and `file` is its name."""
    with _rates(request).uploading(author), ExitStack() as stack:
        ladder = await run_in_threadpool(stack.enter_context, open_ladder(author.folder.path))
        check_size(ladder, int(request.headers.get("content-length", "0")))
        arrival = await run_in_threadpool(stack.enter_context, arriving(ladder, author.name, file))
        chunks = request.stream()
        try:
            while chunk := await asyncio.wait_for(anext(chunks), _SILENCE_S):
                await run_in_threadpool(arrival.write, chunk)
        except (ClientDisconnect, TimeoutError):
            raise Refusal("the upload was cut off; send it again") from None
        queued = await run_in_threadpool(arrival.finish)
    return await run_in_threadpool(_progress_of, author, queued.id)


@routes.post("/api/versions/{number}", status_code=HTTPStatus.ACCEPTED)
async def go_back(author: Author, number: Number) -> dict[str, object]:
    def queue() -> dict[str, object]:
        with open_ladder(author.folder.path) as ladder:
            queued = queue_return(ladder, author.name, number, by_organiser=False)
        return _progress_of(author, queued.id)

    return await run_in_threadpool(queue)


@routes.post("/api/name")
async def choose_name(request: Request, author: Author, name: str = "") -> dict[str, object]:
    def ask() -> bool:
        with open_ladder(author.folder.path) as ladder:
            check_may_rename(ladder, author.name)
            try:
                return rename(ladder, author.name, name)
            except InputError as error:
                raise Refusal(str(error)) from None

    _rates(request).spend(author, _RENAME_COST)
    return {"done": await run_in_threadpool(ask)}


@routes.get(UPLOADS + "/{upload_id}")
async def progress(author: Author, upload_id: Number) -> dict[str, object]:
    return await run_in_threadpool(_progress_of, author, upload_id)


def _progress_of(author: Caller, upload_id: int) -> dict[str, object]:
    with read_competition(author.folder) as tournament:
        own = [upload for upload in uploads_of(tournament.store, author.name) if upload.id == upload_id]
        if not own:
            raise NotFound(f"{author.name} has no upload {upload_id}")
        (upload,) = own
        versions = versions_of(tournament.store, author.name)
    return {
        "id": upload.id,
        "state": state_of(upload, versions),
        "outcome": upload.outcome,
        "evidence": upload.evidence,
        "version": next((version.number for version in versions if version.id == upload.version), None),
        "running": author.folder.running(),
    }

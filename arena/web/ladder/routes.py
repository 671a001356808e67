"""The routes for a ladder's authors."""

import asyncio
from contextlib import ExitStack
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from arena.competition.kinds import open_ladder, read_competition, read_ladder
from arena.errors import InputError
from arena.ladder.offer import WHEEL, wheel
from arena.ladder.pulse import is_alive
from arena.ladder.renaming import rename
from arena.ladder.uploads import (
    Refusal,
    arriving,
    check_may_rename,
    check_may_upload,
    check_size,
    queue_return,
)
from arena.store.names import present_name
from arena.store.versions import uploads_of, versions_of
from arena.text import count
from arena.web.ladder.callers import Author, Caller, NotFound, Number, rates_of
from arena.web.ladder.private import authors_download, authors_panels, state_of
from arena.web.rendering import render

UPLOADS = "/api/uploads"
TRIALS = "/api/trials"
_SILENCE_S = 60.0  # after which an upload that has stalled is given up
_DOWNLOAD_COST = 15  # requests
_RENAME_COST = 10

routes = APIRouter()
read_only = APIRouter()  # see `arena.web.readers`


@read_only.get("/me", response_class=HTMLResponse)
def authors_page() -> str:
    """The same for everyone. Its script fetches the rest with the token."""
    return render("author")


@read_only.get(f"/install/{WHEEL}")
def arenas_wheel() -> Response:
    return Response(wheel(), media_type="application/zip")


@routes.get("/api/panels", response_class=HTMLResponse)
async def panels(request: Request, author: Author) -> Response:
    return HTMLResponse(await request.app.state.readers.run(authors_panels, *author))


@routes.get("/api/download")
async def download(request: Request, author: Author, version: int | None = None) -> Response:
    await run_in_threadpool(_check_has_something_to_download, author, version)
    rates_of(request).spend(author, _DOWNLOAD_COST)
    packed = await request.app.state.readers.run(authors_download, *author, version)
    return Response(packed, media_type="application/zip")


def _check_has_something_to_download(author: Caller, version: int | None) -> None:
    with read_competition(author.folder) as tournament:
        if not uploads_of(tournament.store, author.name):
            raise NotFound("there is nothing to download before your first upload")
        versions = len(versions_of(tournament.store, author.name))
    if version is not None and not 1 <= version <= versions:
        raise NotFound(f"{author.name} has {count(versions, 'version')}, so there is no version {version}")


def _is_trial(request: Request) -> bool:
    return bool(request.scope["path"] == TRIALS)


@routes.get(UPLOADS)
@routes.get(TRIALS)
async def ask_before_uploading(request: Request, author: Author, size: int = 0) -> dict[str, object]:
    """Refuses as an upload of this size would be refused. A sender that is cut off might not hear why."""

    def check() -> str:
        with read_ladder(author.folder) as ladder:
            check_may_upload(ladder, author.name, is_trial=_is_trial(request))
            check_size(ladder, size)
            return ladder.name

    return {"name": author.name, "ladder": await run_in_threadpool(check)}


@routes.post(UPLOADS, status_code=HTTPStatus.ACCEPTED)
@routes.post(TRIALS, status_code=HTTPStatus.ACCEPTED)
async def upload(request: Request, author: Author, file: str = "") -> dict[str, object]:
    """The body is the file itself, and `file` is its name."""
    with rates_of(request).uploading(author), ExitStack() as stack:
        ladder = await run_in_threadpool(stack.enter_context, open_ladder(author.folder.path))
        check_size(ladder, int(request.headers.get("content-length", "0")))
        arrival = await run_in_threadpool(
            stack.enter_context, arriving(ladder, author.name, file, is_trial=_is_trial(request))
        )
        chunks = request.stream()
        try:
            while chunk := await asyncio.wait_for(anext(chunks), _SILENCE_S):
                await run_in_threadpool(arrival.write, chunk)
        except (ClientDisconnect, TimeoutError):
            raise Refusal("the upload was cut off; send it again") from None
        queued = await run_in_threadpool(arrival.finish)
        name = await run_in_threadpool(present_name, ladder.store, queued.author)  # it may have changed meanwhile
    return await run_in_threadpool(_progress_of, Caller(author.folder, name), queued.id)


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

    rates_of(request).spend(author, _RENAME_COST)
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
        "running": is_alive(author.folder),
    }

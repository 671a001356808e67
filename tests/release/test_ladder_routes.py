"""The keys of a ladder's file have their effects, and the routes for its authors answer as they were released."""

import csv
import io
import json
import zipfile

import pytest

from tests.release.author import Author, bot_file, bot_zip
from tests.release.releases import lost, promised_to_programs, restore
from tests.support import arena, fetch, serving

pytestmark = [promised_to_programs(), pytest.mark.long]

ANSWER_KEYS = ("id", "state", "outcome", "evidence", "version")
MB = 2**20


def refusal_of(author, route, body=None):
    """Its status."""
    status, answer = author.ask(route, body)
    assert answer["error"]
    return status


def names_in(archive):
    with zipfile.ZipFile(archive) as opened:
        return opened.namelist()


def test_the_keys_of_a_ladders_file(inputs, sandbox):
    arena("ladder", "create", "new", "ladder.toml", cwd=inputs)
    invitations = arena("ladder", "invite", "new", "--roster", "roster.csv", cwd=inputs).stdout
    ala, bartek, *_ = csv.DictReader(invitations.splitlines())
    assert ala["link"] == f"https://example.org/thousand/me#{ala['token']}"

    with serving("new", "--no-play", cwd=inputs) as address:
        status, front_page = fetch(f"{address}/")
        assert status == 200
        assert "Liga Żaków" in front_page
        assert "2999" in front_page  # the deadline
        assert fetch(f"{address}/me")[0] == 200

        author = Author(address, ala["token"])
        assert author.ask(f"uploads?size={MB}")[0] == 200
        assert refusal_of(author, f"uploads?size={MB + 1}") == 413
        assert refusal_of(author, "uploads?file=bot.txt", b"text") == 400
        assert refusal_of(Author(address, "not-a-token"), "uploads?size=1") == 401
        for number in range(5):
            author.upload("bot.py", bot_file(number))
        assert refusal_of(author, "uploads?size=1") == 429

        arena("ladder", "set", "new", "--closes", "2020-01-31T23:59+01:00", cwd=inputs)
        assert refusal_of(Author(address, bartek["token"]), "uploads?size=1") == 403


def test_authors_upload_go_back_and_download(release, expected, sandbox, tmp_path):
    folder = restore(release / "ladder", tmp_path / "old")
    tokens = expected["ladder"]["tokens"]
    with serving(folder, "--no-play") as address:
        ala, bartek = Author(address, tokens["Ala"]), Author(address, tokens["Bartek"])
        going_back = ala.go_back(1)
        upload = bartek.upload("bot.zip", bot_zip("Bartek's second"))
        assert lost(ANSWER_KEYS, upload) == []
        assert upload["state"] == "queued"

        arena("ladder", "run", folder, "--until-settled")
        assert ala.progress(going_back["id"]).items() >= {"state": "playing", "version": 1}.items()
        assert bartek.progress(upload["id"]).items() >= {"state": "playing", "version": 2}.items()
        download = io.BytesIO(ala.download())
    assert lost(names_in(release / "download.zip"), names_in(download)) == []

    ranking = json.loads(arena("ranking", folder, "--format", "json").stdout)["ranking"]
    assert not any(row["provisional"] for row in ranking)
    assert max(row["matches"] for row in ranking) < 400  # the stored `matches_each` holds, and not the default

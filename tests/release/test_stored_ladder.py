"""A ladder that a release stored opens whole, and so do its backup, its final and a download from it.

make_ladder.py says who is on it.
"""

import re
import zipfile

import pytest

from tests.release.author import Author, bot_file
from tests.release.releases import csv_rows, export_hash, json_lines, releases_with, restore
from tests.support import arena, serving, write_files

pytestmark = releases_with("ladder")


def long(name):
    return pytest.param(name, marks=pytest.mark.long)


def exported(folder):
    return json_lines(arena("export", folder).stdout)


def versions_in(record):
    return set(zip(record["seats"], record["versions"], strict=True))


@pytest.mark.parametrize("name", ["ladder", long("backup"), long("final")])
def test_the_export_is_the_released_one(release, expected, name, tmp_path):
    folder = restore(release / name, tmp_path / "old")
    assert export_hash(folder, expected["export_keys"]) == expected["ladder"]["exports"][name]


@pytest.mark.parametrize("name", ["ladder", long("backup")])
def test_each_token_still_shows_its_authors_uploads(release, expected, name, tmp_path):
    folder = restore(release / name, tmp_path / "old")
    with serving(folder, "--no-play") as address:
        authors = {author: Author(address, token) for author, token in expected["ladder"]["tokens"].items()}
        for upload in expected["ladder"]["uploads"]:
            released = upload["answer"]
            answer = authors[upload["name"]].progress(released["id"])
            for key in ("state", "outcome", "evidence", "version"):
                assert answer[key] == released[key]
        assert authors["Żaneta"].ask("uploads?size=100")[0] == 200
        assert authors["Darek"].ask("uploads?size=100")[0] == 403  # withdrawn


@pytest.mark.parametrize("name", ["ladder", long("final")])
def test_the_grades_have_everybody_with_the_rosters_columns(release, expected, name, tmp_path):
    folder = restore(release / name, tmp_path / "old")
    arena("export", folder, "--all-bots", "--out", tmp_path / "grades")
    rows = csv_rows(tmp_path / "grades" / "grades.csv")
    released = expected["ladder"]["grades"][name]
    assert [column for column in rows[0] if column in released["header"]] == released["header"]

    by_name = {row["name"]: row for row in rows}  # the order follows the ratings, which may change
    house_bots = {column.removeprefix("beats ") for column in rows[0] if column.startswith("beats ")}
    assert by_name.keys() | house_bots == {row["name"] for row in released["rows"]}
    for released_row in released["rows"]:
        if released_row["name"] not in house_bots:
            assert released_row.items() <= by_name[released_row["name"]].items()


def check_the_waiting_upload_plays(folder):
    before = exported(folder)
    arena("ladder", "run", folder, "--until-settled")
    after = exported(folder)
    assert after[: len(before)] == before

    new_matches = after[len(before) :]
    assert any(("Celina", 1) in versions_in(record) for record in new_matches)
    assert not any(record["fault"] for record in new_matches)


@pytest.mark.long
def test_a_backup_runs(release, sandbox, tmp_path):
    check_the_waiting_upload_plays(restore(release / "backup", tmp_path / "old"))


@pytest.mark.long
def test_a_run_plays_the_waiting_upload_and_a_final_follows(release, sandbox, tmp_path):
    folder = restore(release / "ladder", tmp_path / "old")
    check_the_waiting_upload_plays(folder)

    # With no --top everybody plays, so each current version is built again from its stored files.
    arena("tournament", "run", "--from", folder, "--rounds", 1, "--out", tmp_path / "final")
    final = exported(tmp_path / "final")
    finalists = {name for record in final for name in record["seats"]}
    assert finalists == {"Ala", "Bartek", "Celina", "greedy", "cautious"}
    assert not any(record["fault"] for record in final)


@pytest.mark.long
def test_a_download_opens_in_bot_debug(release, inputs):
    download = release / "download.zip"
    with zipfile.ZipFile(download) as archive:
        record = json_lines(archive.read("matches.jsonl").decode())[0]
    write_files(inputs, {"Ala.py": bot_file("asked again").decode()})
    words = ["bot", "debug", "Ala.py", download, "--match", record["id"]]
    decisions = arena(*words, "--list", cwd=inputs).stdout
    first_decision = re.search(r"\d+", decisions)[0]
    shown = arena(*words, "--decision", first_decision, cwd=inputs).stdout
    assert "asked again" in shown

"""The machine's failures are never charged to an entrant."""

import io
import json
import os
import subprocess
import zipfile

import pytest

from arena.competition.kinds import open_ladder
from arena.ladder import health
from arena.ladder.check_worker import check_up_to
from arena.ladder.health import MachineTrouble
from arena.ladder.uploads import uploads_left
from tests.ladder.ladders import bot_file, bot_text, new_ladder, playing, send, upload
from tests.support import ARENA, alive, arena, export, read_until, running, tagged, wait_for


def versions(folder):
    ranking = json.loads(arena("ranking", folder, "--view", "versions", "--format", "json").stdout)["ranking"]
    return {f"{row['name']}@{row['version']}": row for row in ranking}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.long
def test_a_version_that_cannot_start_is_not_drawn_loses_nothing_and_comes_back_by_itself(tmp_path):
    folder = new_ladder(tmp_path / "league", sandbox=False, matches_each=40)
    needed = tmp_path / "needed"
    needed.touch()
    fragile = bot_file(tmp_path, "fragile", before=f"open({str(needed)!r}).close()")
    arena("ladder", "add", folder, "greedy", "bold", f"ann={fragile}")
    needed.unlink()
    arena("ladder", "run", folder, "--until-settled")
    assert "ann" not in playing(folder)
    assert 0 < sum("ann@1" in match["seats"] for match in export(folder)) <= 12  # the first rounds of three names
    assert (versions(folder)["ann@1"]["forfeits"], versions(folder)["ann@1"]["matches"]) == (0, 0)
    assert not any(versions(folder)[rival]["provisional"] for rival in ("greedy@1", "bold@1"))

    needed.touch()
    assert "ann now plays version 1" in arena("ladder", "run", folder, "--until-settled").stderr
    back = versions(folder)["ann@1"]
    assert (back["current"], back["provisional"], back["forfeits"]) == (True, False, 0)


@pytest.mark.long
def test_an_upload_waits_while_the_disk_is_full_and_then_plays(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    sent = send(folder, "ann", zipped({"bot.py": bot_text(), "model": bytes(3 * 2**20)}), "bot.zip")
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", str(2**20), "--tmpfs", folder / "bots"]
    done = subprocess.run(
        [*small_disk, *ARENA, "ladder", "run", folder, "--until-settled"], capture_output=True, text=True
    )
    assert done.returncode == 1 and "No space left" in done.stderr and "1 upload could not be checked" in done.stderr
    assert upload(folder, sent).state == "queued" and "no fault of the bot's" in upload(folder, sent).outcome
    arena("ladder", "run", folder, "--until-settled")
    assert playing(folder) == {"ann": 1}


@pytest.mark.long
def test_a_check_that_keeps_dying_holds_up_no_later_upload_and_uses_no_quota(tmp_path):
    folder = new_ladder(tmp_path / "ladder", uploads_a_day=3)
    files = {"bot.py": bot_text(), "bot.toml": "build = 'sleep 600'\nrun = 'python bot.py'"}
    first = send(folder, "ann", zipped(files), "bot.zip")
    with running("ladder", "run", folder, env=tagged(folder)) as run:
        for _ in range(4):
            wait_for(lambda: upload(folder, first).state == "building")
            for check in alive(folder, "arena.ladder.check_worker"):
                check.kill()
            read_until(run, "could not be checked")
            wait_for(lambda: upload(folder, first).state == "queued")
        send(folder, "ann", bot_text())
        wait_for(lambda: playing(folder) == {"ann": 1})
    assert "a later upload has taken its place" in upload(folder, first).outcome
    with open_ladder(folder) as ladder:
        assert uploads_left(ladder, "ann") == 2


@pytest.mark.parametrize("trouble", ["little room", "no bot starts"])
def test_a_failed_check_is_no_verdict_if_the_machine_is_unwell(tmp_path, monkeypatch, trouble):
    folder = new_ladder(tmp_path / "ladder")
    sent = send(folder, "ann", b"not an archive", "bot.zip")
    if trouble == "little room":
        monkeypatch.setattr(health, "_LEAST_FREE_MB", 2**40)
    else:
        (tmp_path / "bwrap").write_text('#!/bin/sh\ncase "$*" in *bot.py*) exit 1;; esac')
        (tmp_path / "bwrap").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with open_ladder(folder) as ladder, pytest.raises(MachineTrouble):
        check_up_to(ladder, sent)
    assert upload(folder, sent).state == "building"


def test_an_upload_unpacks_to_at_most_four_times_the_limit_on_its_size(tmp_path):
    folder = new_ladder(tmp_path / "ladder", upload_size="1MB")
    zeros = zipped({"bot.py": bot_text(), "zeros": bytes(5 * 2**20)})
    sent = send(folder, "ann", zipped({"inner.zip": zeros}), "bot.zip")
    with open_ladder(folder) as ladder:
        assert "unpacked, it is over the limit of 4 MiB" in check_up_to(ladder, sent).evidence
    assert list((folder / "bots").iterdir()) == []


@pytest.mark.long
def test_an_idle_ladder_plays_on_until_luck_is_washed_out_and_then_rests(tmp_path):
    folder = new_ladder(tmp_path / "league", sandbox=False, matches_each=4)
    arena("ladder", "add", folder, "greedy", "bold")
    arena("ladder", "run", folder, "--until-settled")
    assert len(export(folder)) == 4
    with running("ladder", "run", folder) as run:
        read_until(run, "There is nothing to play")
    assert len(export(folder)) == 24

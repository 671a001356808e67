"""What an organiser does to a ladder in the course of a term."""

import json
import os
import random
import shutil
import signal
import subprocess

import pytest

from arena.competition.kinds import open_ladder
from arena.course.invitations import new_organisers_link, opens_organisers_page, owner_of
from arena.ladder.creating import create_ladder
from arena.ladder.uploads import Refusal, check_may_upload
from arena.ranking.figures import kept_figures
from arena.settings.flags import Flags
from arena.settings.ladder import resolve_ladder
from arena.store.folder import Folder
from tests.ladder.ladders import bot_file, bot_text, new_ladder, playing, rows, send, tokens_for, zipped
from tests.support import arena, export, running, wait_for, write_files

NEVER_BUILT = {"bot.toml": 'build = "sleep 600"\nrun = "python bot.py"\n', "bot.py": bot_text()}


def is_building(folder):
    return ("building",) in rows(folder, "SELECT state FROM upload")


def status_of(folder, status):
    return json.loads(arena("ladder", "status", folder, "--format", "json", status=status).stdout)


def refusal_for(folder, name):
    with open_ladder(folder) as ladder, pytest.raises(Refusal) as refusal:
        check_may_upload(ladder, name)
    return str(refusal.value)


def test_the_status_says_what_needs_the_organiser(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    tokens_for(folder, "ann", "bob")
    send(folder, "ann", "def (")
    down = status_of(folder, 1)
    assert (down["alive"], down["last_backup"], down["problems"]) == (False, None, ["the ladder's run is down"])
    assert [(each["name"], each["state"]) for each in down["waiting"]] == [("ann", "queued")]
    with running("ladder", "run", folder, stderr=subprocess.DEVNULL):
        wait_for(lambda: rows(folder, "SELECT state FROM upload") == [("rejected",)])
        arena("tournament", "backup", folder, "--out", tmp_path / "backup")
        alive = status_of(folder, 0)
    assert (alive["nothing_works"], alive["nothing_sent"], alive["waiting"]) == (["ann"], ["bob"], [])
    assert alive["last_backup"] and alive["disk_free_mb"] > 0
    os.utime(Folder(folder).pulse, (0, 0))
    with Folder(folder).writing():  # as a run that hangs
        assert "Run            down" in arena("ladder", "status", folder, status=1).stdout


def test_one_name_gets_a_later_deadline_and_a_past_one_is_questioned(tmp_path):
    folder = new_ladder(tmp_path / "ladder", uploads_a_day=1, contact="office@example.org")
    tokens_for(folder, "ann", "bob")
    later = ("--closes", "2999-01-01T12:00+01:00")
    assert "no deadline" in arena("ladder", "extend", folder, "ann", *later, status=2).stderr
    assert "in the past" in arena("ladder", "set", folder, "--closes", "2020-01-01T12:00Z").stderr
    assert "ann can upload until 2999-01-01 12:00 UTC+01:00" in arena("ladder", "extend", folder, "ANN", *later).stdout
    assert "closed at 2020-01-01 12:00 UTC" in refusal_for(folder, "bob")
    assert "ask the organiser (office@example.org)" in refusal_for(folder, "bob")
    send(folder, "ann", bot_text())
    assert "the next is possible from" in refusal_for(folder, "ann")
    ((soon,),) = rows(folder, "SELECT datetime('now', '+1 hour')")
    arena("ladder", "extend", folder, "ann", "--closes", f"{soon}Z")
    assert "no more will be possible before the deadline" in refusal_for(folder, "ann")


@pytest.mark.long
def test_the_clock_the_memory_and_the_network_change_on_a_running_ladder(tmp_path):
    folder = new_ladder(tmp_path / "ladder", matches_each=10**5)
    hungry = "KEPT = b'x' * 300 * 2**20"
    built = {"bot.toml": 'build = "true"\nrun = "python bot.py"', "bot.py": bot_text()}
    arena("ladder", "add", folder, "greedy", f"built={write_files(tmp_path / 'built', built)}")
    arena("ladder", "add", folder, bot_file(tmp_path, "hungry", before=hungry))
    with running("ladder", "run", folder) as run:
        wait_for(lambda: rows(folder, "SELECT count(*) FROM match")[0][0])
        shown = arena("ladder", "set", folder, "--memory", "128MB", "--move-time", "5s", "--no-build-network").stdout
        wait_for(lambda: "hungry" not in playing(folder), seconds=120)
        run.terminate()
        assert "does not play the build" not in run.communicate()[1]
    assert "move_time      5s" in shown and playing(folder) == {"greedy": 1, "built": 1}
    with open_ladder(folder) as ladder:
        changes = [(each.key, each.old, each.new) for each in ladder.terms.changes]
    assert changes == [("move_time", "10s", "5s"), ("memory", "2048MB", "128MB"), ("build_network", "true", "false")]


@pytest.mark.long
def test_a_new_season_has_the_same_people_and_links_and_checks_the_bots_again(tmp_path):
    old = new_ladder(tmp_path / "autumn", closes="2999-01-01T00:00Z", contact="room 12")
    tokens = tokens_for(old, "ann", "bob", "gone")
    fussy = bot_file(tmp_path, "fussy", choice="view.legal[0] if view.rules.preset == 'online' else None")
    arena("ladder", "add", old, "greedy", f"ann={bot_file(tmp_path, 'first')}", f"bob={fussy}")
    arena("ladder", "forget", old, "gone", "--yes")
    with open_ladder(old) as ladder:
        organisers = new_organisers_link(ladder).partition("#")[2]
    new = tmp_path / "spring"
    created = arena("ladder", "create", new, "--from", old, "--rules", "classic")
    assert "A class of 30" in created.stdout and "one that works here: bob" in created.stderr
    assert playing(new) == {"greedy": 1, "ann": 1}
    assert [owner_of(token, Folder(new)) for token in tokens.values()] == ["ann", "bob", None]
    assert opens_organisers_page(organisers, Folder(new))
    with open_ladder(new) as ladder:
        settings = ladder.settings
        assert (settings.rules.preset, settings.sandbox, settings.seats, settings.limits.move) == (
            "classic",
            True,
            2,
            10,
        )
        assert (ladder.terms.closes, ladder.terms.contact, ladder.house_bots()) == (None, "room 12", {"greedy"})


@pytest.mark.long
def test_a_restore_does_not_undo_what_was_done_about_people(tmp_path):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    old_tokens = tokens_for(folder, "ann", "bob", "Cecylia Secret", "dan")
    bots = [f"{name}={bot_file(tmp_path, name[:3], remark=f'by {name}')}" for name in old_tokens]
    for bot in bots:
        arena("ladder", "add", folder, bot)
    arena("ladder", "run", folder, "--until-settled")
    arena("tournament", "backup", folder, "--out", tmp_path / "backup")
    new_tokens = tokens_for(folder, "ann", "eve")
    arena("ladder", "withdraw", folder, "bob")
    arena("ladder", "forget", folder, "Cecylia Secret", "--yes")
    arena("ladder", "rename", folder, "dan", "daniel")
    arena("ladder", "rename", folder, "eve", "dan")
    arena("ladder", "add", folder, "ann=greedy")

    restored = arena("tournament", "restore", tmp_path / "backup", folder)
    assert "must do so again: ann" in restored.stderr and "Warning" not in restored.stderr
    assert playing(folder) == {"ann": 1, "daniel": 1}
    assert [owner_of(token, Folder(folder)) for token in old_tokens.values()] == [None, "bob", None, "daniel"]
    assert [owner_of(token, Folder(folder)) for token in new_tokens.values()] == ["ann", "dan"]
    assert not [path for path in folder.rglob("*") if path.is_file() and b"Cecylia" in path.read_bytes()]
    (replaced,) = (tmp_path / "ladder.replaced").iterdir()
    assert playing(replaced)["ann"] == 2
    arena("ladder", "run", folder, "--until-settled")

    (folder / "tournament.db").write_bytes(b"damaged" * 1000)
    assert "may work again" in arena("tournament", "restore", tmp_path / "backup", folder).stderr
    assert owner_of(old_tokens["ann"], Folder(folder)) == "ann"
    other = new_ladder(tmp_path / "other", sandbox=False)
    assert "is no backup of" in arena("tournament", "restore", tmp_path / "backup", other, status=2).stderr


def test_a_new_ladder_deletes_no_file_that_is_in_its_way(tmp_path):
    write_files(tmp_path, {"uploads": "precious"})
    assert "would clear" in arena("ladder", "create", tmp_path, "--no-sandbox", status=2).stderr
    assert (tmp_path / "uploads").read_text() == "precious"


def test_a_new_season_that_is_cut_short_leaves_no_half_of_a_ladder(tmp_path):
    def interrupt(_ladder):
        raise KeyboardInterrupt

    settings = resolve_ladder(None, Flags(sandbox=False), {})
    with pytest.raises(KeyboardInterrupt):
        create_ladder(settings, tmp_path / "spring", furnish=interrupt)
    assert not Folder(tmp_path / "spring").database.exists()
    assert list(tokens_for(new_ladder(tmp_path / "spring", sandbox=False), "ann")) == ["ann"]


def test_a_new_ladder_keeps_all_its_bots_when_their_checks_are_stopped(tmp_path):
    write_files(tmp_path / "slow", NEVER_BUILT)
    write_files(tmp_path, {"ladder.toml": '[[bots]]\npath = "slow"\n[[bots]]\nsample = "greedy"\n'})
    folder = tmp_path / "ladder"
    with running("ladder", "create", folder, tmp_path / "ladder.toml", "--no-sandbox") as creating:
        wait_for(lambda: Folder(folder).database.exists() and is_building(folder))
        creating.send_signal(signal.SIGINT)
        creating.wait()
    assert [each["name"] for each in status_of(folder, 1)["waiting"]] == ["slow", "greedy"]


@pytest.mark.long
def test_a_rename_that_waits_is_carried_out_when_the_run_is_stopped(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    arena("ladder", "add", folder, "greedy")
    send(folder, "ann", zipped(NEVER_BUILT), sent_as="bot.zip")  # a rename waits for the checks
    with running("ladder", "run", folder, stderr=subprocess.DEVNULL) as run:
        wait_for(lambda: is_building(folder))
        arena("ladder", "rename", folder, "greedy", "modest")
        assert list(playing(folder)) == ["greedy"]
        run.send_signal(signal.SIGINT)
        assert run.wait() == 130
    assert list(playing(folder)) == ["modest"]


@pytest.mark.long
def test_matches_after_a_restore_get_cards_that_nobody_has_seen(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    arena("ladder", "add", folder, "greedy", "bold")
    arena("tournament", "backup", folder, "--out", tmp_path / "backup")

    def hands_played():
        arena("ladder", "run", folder, "--until-settled")
        return {json.dumps(match["deals"][0]["hands"]) for match in export(folder)}

    seen = hands_played()
    arena("tournament", "restore", tmp_path / "backup", folder)
    fresh = hands_played()
    assert len(fresh) >= 8 and fresh.isdisjoint(seen)
    arena("bot", "debug", "greedy", folder, "--match", export(folder)[0]["id"], "--decision", 1)


@pytest.mark.long
def test_a_rename_keeps_the_figures_that_readers_are_shown(tmp_path):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    arena("ladder", "add", folder, "greedy", "bold")
    arena("ladder", "run", folder, "--until-settled")
    arena("ladder", "rename", folder, "bold", "zealous")
    with open_ladder(folder) as ladder:
        assert kept_figures(ladder.store).cover_all_of(ladder.store)
    from_the_figures = arena("ranking", folder, "--format", "json").stdout
    shutil.rmtree(Folder(folder).figures)
    assert arena("ranking", folder, "--format", "json").stdout == from_the_figures


def bytes_on_disk(folder):
    return sum({path.stat().st_ino: path.stat().st_size for path in folder.rglob("*") if path.is_file()}.values())


@pytest.mark.long
def test_a_model_is_stored_once_and_a_bot_that_writes_to_it_spoils_no_other(tmp_path):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    model = random.Random(0).randbytes(5_000_000)
    for name, before in (("ann", ""), ("ann", "# 2"), ("ann", "# 3"), ("bob", "open('model.bin', 'r+b').write(b'x')")):
        (write_files(tmp_path / "bot", {"bot.py": bot_text(before=before)}) / "model.bin").write_bytes(model)
        arena("ladder", "add", folder, f"{name}={tmp_path / 'bot'}")
    assert bytes_on_disk(folder) < 1.3 * len(model)
    arena("ladder", "run", folder, "--until-settled")
    assert [path.read_bytes() == model for path in folder.glob("bots/*/model.bin")] == [True] * 4
    arena("tournament", "backup", folder, "--out", tmp_path / "backup")
    assert bytes_on_disk(tmp_path / "backup") < 1.3 * len(model)
    arena("ladder", "forget", folder, "--everybody", "--yes")
    assert bytes_on_disk(folder / "bots") == 0


@pytest.mark.long
def test_marks_come_with_the_current_versions_matches_unless_more_are_asked_for(tmp_path):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    for bots in (["greedy", "ann=bold"], ["ann=cautious"]):
        arena("ladder", "add", folder, *bots)
        arena("ladder", "run", folder, "--until-settled")
    for flags, versions in (([], {2}), (["--all-versions"], {1, 2})):
        shutil.rmtree(tmp_path / "marks", ignore_errors=True)
        done = arena("export", folder, "--all-bots", "--out", tmp_path / "marks", *flags)
        matches = map(json.loads, (tmp_path / "marks" / "ann" / "matches.jsonl").read_text().splitlines())
        assert {match["versions"][match["seats"].index("ann")] for match in matches} == versions
        assert "grades.csv is ready. Writing folder 1 of 2" in done.stderr


@pytest.mark.long
def test_a_missing_package_or_tool_is_named_truly(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    arena("ladder", "set", folder, "--no-build-network")
    send(folder, "ann", zipped({"bot.py": bot_text(), "requirements.txt": "numpy\nno-such-package"}), "bot.zip")
    send(folder, "bob", zipped({"bot.toml": 'build = "no-such-compiler build"\nrun = "./bot"'}), "bot.zip")
    arena("ladder", "run", folder, "--until-settled")
    (package,), (tool,) = rows(folder, "SELECT evidence FROM upload ORDER BY id")
    assert package.startswith("This machine lacks no-such-package,")
    assert "no-such-compiler" in tool and "is not installed" in tool and "network" not in tool

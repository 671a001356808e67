"""The guards on uploads, and the queue that a run works through."""

import csv
import gc
import io
import os
import weakref
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from arena.authoring.check import Stage
from arena.competition.kinds import open_ladder
from arena.competition.people import Person
from arena.course.feedback import write_feedback
from arena.course.invitations import invite
from arena.course.roster import Invitee
from arena.ladder import tidying
from arena.ladder.check_worker import check_up_to
from arena.ladder.renaming import rename
from arena.ladder.uploads import NotAllowed, OverQuota, Refusal, TooLarge, arriving, queue_return
from arena.store.names import changing_names
from arena.store.schema import Upload
from arena.store.uploads import accept_upload
from arena.system.cores import cores
from tests.ladder.ladders import bot_text, new_ladder, playing, rows, send, tokens_for, upload
from tests.support import alive, arena, export, running, stored, tagged, wait_for


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name.replace("_", "."), text)
    return data.getvalue()


def with_build(command):
    return zipped(bot_py=bot_text(), bot_toml=f"build = '{command}'\nrun = 'python bot.py'")


def invited_ladder(tmp_path, **options):
    folder = new_ladder(tmp_path / "ladder", **options)
    tokens_for(folder, "ann", "bob")
    return folder


def kept_files(folder):
    return list((folder / "uploads").glob("*/*"))


def test_a_ladder_without_a_sandbox_takes_no_upload(tmp_path):
    folder = invited_ladder(tmp_path, sandbox=False)
    with pytest.raises(NotAllowed, match="no sandbox"):
        send(folder, "ann", bot_text())


@pytest.mark.parametrize(
    ("data", "sent_as", "refusal"),
    [(b"x" * (2**20 + 1), "bot.py", TooLarge), (b"x", "bot.rar", Refusal), (b"", "bot.py", Refusal)],
    ids=["large", "rar", "empty"],
)
def test_a_refused_upload_leaves_nothing_and_costs_no_quota(tmp_path, data, sent_as, refusal):
    folder = invited_ladder(tmp_path, upload_size="1MB", uploads_a_day=1)
    with pytest.raises(refusal):
        send(folder, "ann", data, sent_as)
    assert kept_files(folder) == []
    send(folder, "ann", b"x" * 2**20)


def test_a_files_name_cannot_lead_out_of_its_place(tmp_path):
    folder = invited_ladder(tmp_path)
    for sent_as in ("../../tournament.db.py", "C:\\Users\\x\\my bot.PY", "-rf\0.py"):
        send(folder, "ann", "x", sent_as)
    assert sorted(path.name for path in kept_files(folder)) == ["my_bot.py", "rf_.py", "tournament_db.py"]


def test_the_quota_is_for_each_name_and_holds_for_uploads_that_arrive_together(tmp_path):
    folder = invited_ladder(tmp_path, uploads_a_day=2)
    first = send(folder, "ann", "x")
    with open_ladder(folder) as ladder, arriving(ladder, "ann", "bot.py") as slow:
        slow.write(b"x")
        send(folder, "ann", "y")
        with pytest.raises(OverQuota, match="2 uploads a day") as refusal:
            slow.finish()
    assert 23 * 3600 < refusal.value.wait_s < 24 * 3600
    send(folder, "bob", "x")
    with open_ladder(folder) as ladder, ladder.store.changing() as session:
        session.get_one(Upload, first).arrived = datetime.now(UTC) - timedelta(days=1, seconds=1)
    send(folder, "ann", "z")
    assert len(kept_files(folder)) == 4


def test_what_arrived_before_the_deadline_counts_and_nothing_after(tmp_path):
    folder = invited_ladder(tmp_path)
    send(folder, "ann", bot_text())
    arena("ladder", "set", folder, "--closes", datetime.now(UTC).isoformat())
    with pytest.raises(NotAllowed, match="closed at"):
        send(folder, "bob", bot_text())
    arena("ladder", "run", folder, "--until-settled")
    assert playing(folder) == {"ann": 1}
    with open_ladder(folder) as ladder, pytest.raises(NotAllowed, match="closed at"):
        queue_return(ladder, "ann", 1, by_organiser=False)


@pytest.mark.long
def test_a_withdrawn_name_cannot_come_back_by_itself(tmp_path):
    folder = invited_ladder(tmp_path)
    send(folder, "ann", bot_text())
    arena("ladder", "withdraw", folder, "ann")
    with pytest.raises(NotAllowed, match="withdrawn"):
        send(folder, "ann", bot_text())
    arena("ladder", "run", folder, "--until-settled")
    assert playing(folder) == {}


@pytest.mark.long
def test_a_slow_build_and_many_uploads_hold_up_neither_the_others_nor_play(tmp_path):
    folder = invited_ladder(tmp_path)
    arena("ladder", "add", folder, "greedy")
    slow = [send(folder, "ann", with_build(f"sleep {600 + number}"), "bot.zip") for number in range(8)]
    failing = send(folder, "bob", with_build("echo no such compiler; false"), "bot.zip")
    garbage = send(folder, "bob", b"PK not really", "bot.zip")
    send(folder, "bob", bot_text())
    with running("ladder", "run", folder, env=tagged(folder)):
        wait_for(lambda: stored(folder) >= 8, 120)
        assert [upload(folder, each).state for each in slow] == ["building"] + ["queued"] * 7
    wait_for(lambda: not alive(folder), 20)
    assert playing(folder) == {"greedy": 1, "bob": 1}
    assert "no such compiler" in upload(folder, failing).evidence
    assert upload(folder, garbage).evidence.startswith("bot.zip")
    assert not any(match["fault"] for match in export(folder))


@pytest.mark.long
@pytest.mark.skipif(cores() < 2, reason="one core cannot be shared out")
def test_a_build_cannot_reach_the_cores_that_play_is_on(tmp_path):
    folder = invited_ladder(tmp_path)
    every_core = sorted(os.sched_getaffinity(0))
    script = f"import os; os.sched_setaffinity(0, {every_core}); exit(f'{{len(os.sched_getaffinity(0))}} cores')"
    files = zipped(bot_py=bot_text(), grab_py=script, bot_toml="build = 'python grab.py'\nrun = 'python bot.py'")
    sent = send(folder, "ann", files, "bot.zip")
    arena("ladder", "run", folder, "--until-settled", "--jobs", 2)
    assert f"{len(every_core) // 2} cores" in upload(folder, sent).evidence


@pytest.mark.long
def test_a_killed_run_loses_no_upload_no_table_and_no_match(tmp_path):
    folder = invited_ladder(tmp_path, matches_each=160)
    arena("ladder", "add", folder, "greedy", "bold")
    sent = send(folder, "ann", with_build("sleep 2"), "bot.zip")
    with running("ladder", "run", folder):
        wait_for(lambda: upload(folder, sent).state == "building" and stored(folder))
    with running("ladder", "run", folder):
        wait_for(
            lambda: upload(folder, sent).state == "accepted" and any("ann@1" in m["seats"] for m in export(folder))
        )
    drawn = rows(folder, "SELECT * FROM draw")
    before = export(folder)
    send(folder, "bob", bot_text())
    arena("ladder", "run", folder, "--until-settled")

    assert playing(folder) == {"greedy": 1, "bold": 1, "ann": 1, "bob": 1}
    assert rows(folder, "SELECT * FROM draw")[: len(drawn)] == drawn
    after = {match["id"]: match for match in export(folder)}
    assert all(after[match["id"]] == match for match in before)
    ((planned,),) = rows(folder, "SELECT planned FROM tournament")
    assert rows(folder, "SELECT number FROM match ORDER BY number") == [(number,) for number in range(planned)]
    assert not any(match["fault"] for match in after.values())


@pytest.mark.long
def test_old_uploads_builds_and_logs_are_cleared_and_versions_are_kept(tmp_path, monkeypatch):
    folder = invited_ladder(tmp_path)
    arena("ladder", "add", folder, "greedy")
    for number in range(5):
        send(folder, "ann", bot_text(before=f"print({number})"))
        arena("ladder", "run", folder, "--until-settled")
    send(folder, "ann", "syntax error")
    arena("ladder", "run", folder, "--until-settled")
    waiting = send(folder, "bob", bot_text())
    cut_off, arriving_now = folder / "uploads" / "bob-old", folder / "uploads" / "bob-new"
    cut_off.mkdir()
    os.utime(cut_off, (0, 0))
    arriving_now.mkdir()

    def left(name):
        return sorted(path.name for path in (folder / name).glob("[!.]*") if path.suffix != ".made")

    with open_ladder(folder) as ladder:
        tidying.tidy(ladder, seated=set())
        assert len(left("uploads")) == 3
        monkeypatch.setattr(tidying, "REJECTED_KEPT", timedelta(0))
        tidying.tidy(ladder, seated=set())
    assert set(left("uploads")) == {"bob-new", upload(folder, waiting).key}
    assert len(left("bots")) == 5
    assert len(left("builds")) == 1
    assert sorted((folder / "logs" / name).read_text()[0] for name in left("logs")) == ["2", "3", "4"]
    assert "back to version 1" in arena("ladder", "revert", folder, "ann", 1).stdout


def test_a_withdrawn_name_plays_again_when_it_is_invited_but_not_with_a_roster(tmp_path):
    folder = invited_ladder(tmp_path)
    upload_id = send(folder, "ann", bot_text())
    roster = [Invitee(Person("ann", {"Index": "7"}))]
    with open_ladder(folder) as ladder:
        accept_upload(ladder.store, upload_id, content_hash="0" * 64)
        with changing_names(ladder.store) as names:
            names.withdraw("ann")
        invite(ladder, [], roster, replace=True)
        assert playing(folder) == {}
        with pytest.raises(NotAllowed, match="withdrawn"):
            send(folder, "ann", bot_text())
        assert len(invite(ladder, ["ANN"], roster)) == 1
    assert playing(folder) == {"ann": 1}
    assert rows(folder, "SELECT withdrawn FROM entrant") == [(None,)]


def test_a_name_that_left_before_it_sent_anything_has_its_row_of_marks(tmp_path):
    with open_ladder(invited_ladder(tmp_path)) as ladder:
        with changing_names(ladder.store) as names:
            names.withdraw("ann")
        invite(ladder, ["bob"], [Invitee(Person("bob", {"Index": "7"}))])
        write_feedback([ladder], tmp_path / "marks")
    sheet = csv.DictReader((tmp_path / "marks" / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["status"], row["Index"]) for row in sheet] == [("withdrawn", ""), ("sent nothing", "7")]


def test_a_rejection_names_the_authors_files_as_they_know_them(tmp_path):
    folder = invited_ladder(tmp_path)
    with open_ladder(folder) as ladder:
        rejected = check_up_to(ladder, send(folder, "ann", "import missing", sent_as="mine.py"))
    assert rejected.outcome.startswith('it failed the step "handshake"')
    assert 'File "mine.py", line 1' in rejected.evidence
    assert "/arena-" not in rejected.evidence


@pytest.mark.long
def test_an_author_whose_bot_needs_a_package_learns_that_builds_have_no_network(tmp_path):
    (tmp_path / "ladder.toml").write_text("sandbox = true\nbuild_network = false")
    folder = tmp_path / "ladder"
    arena("ladder", "create", folder, tmp_path / "ladder.toml")
    tokens_for(folder, "ann", "bob")
    upload_id = send(folder, "ann", zipped(bot_py=bot_text(), requirements_txt="cowsay"), sent_as="bot.zip")
    arena("ladder", "run", folder, "--until-settled")
    evidence = upload(folder, upload_id).evidence
    assert "No matching distribution found for cowsay\nBuilds have no network here" in evidence
    assert "Retrying" not in evidence
    listed = " ".join(arena("ladder", "names", folder).stdout.split())
    assert "ann nothing that worked the last upload: it could not be built" in listed
    assert "bob sent nothing" in listed


@pytest.mark.long
def test_a_run_that_is_stopped_in_a_check_keeps_the_upload_and_no_temporary_copy(tmp_path):
    folder = invited_ladder(tmp_path)
    upload_id = send(folder, "ann", with_build("sleep 600"), sent_as="bot.zip")
    scratch = folder / "builds" / ".checks"
    with running("ladder", "run", folder) as run:
        wait_for(lambda: list(scratch.glob("*/*/bot/bot.py")))
        run.terminate()
        assert run.wait(timeout=60) == 130
    assert upload(folder, upload_id).state == "building"
    assert list(scratch.iterdir()) == []


def test_an_upload_does_not_keep_the_ladder_in_the_servers_memory(tmp_path):
    with open_ladder(invited_ladder(tmp_path)) as ladder, arriving(ladder, "ann", "bot.py") as arrival:
        arrival.write(bot_text().encode())
        arrival.finish()
        store = weakref.ref(ladder.store)
    del ladder, arrival
    gc.collect()
    assert store() is None


def test_a_version_keeps_its_files_if_its_name_changes_during_the_check(tmp_path):
    folder = invited_ladder(tmp_path)
    sent = send(folder, "ann", bot_text())
    with open_ladder(folder) as ladder:

        def rename_once(step):
            if step.stage is Stage.START:
                assert rename(ladder, "ann", "anna")

        accepted = check_up_to(ladder, sent, on_step=rename_once)
        assert (ladder.folder.bot(accepted.key) / "bot.py").read_text() == bot_text()
    assert playing(folder) == {"anna": 1}


def test_an_upload_stays_its_senders_if_another_takes_their_name_before_it_has_arrived(tmp_path):
    folder = invited_ladder(tmp_path)
    with open_ladder(folder) as ladder, arriving(ladder, "ann", "bot.py") as arrival:
        arrival.write(bot_text().encode())
        rename(ladder, "ann", "anna")
        rename(ladder, "bob", "ann")
        arrival.finish()
    assert rows(folder, "SELECT name FROM upload JOIN author ON author.id = upload.author") == [("anna",)]

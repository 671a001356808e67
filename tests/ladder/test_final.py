"""What reads a ladder, and its end: the final and the marks."""

import csv
import json
import shutil

import pytest

from arena.competition.final import finalists_of
from arena.competition.kinds import read_competition
from arena.errors import InputError
from arena.settings.flags import Flags
from arena.settings.resolve import resolve
from arena.store.folder import Folder
from tests.ladder.ladders import bot_file, bot_text, new_ladder, playing, rows, send
from tests.support import arena

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("played ladder")]
ROSTER = "Name;Index;Rank\nAnn;=1;captain\nbob;2;\nsilent;3;\nunlucky;4;\n"


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    """Ann has two versions. Of the roster, one sent nothing and one nothing that worked. Tests must not change it."""
    home = tmp_path_factory.mktemp("course")
    folder = new_ladder(home / "ladder", matches_each=40)
    (home / "roster.csv").write_text(ROSTER)
    arena("ladder", "invite", folder, "--roster", home / "roster.csv", "--column", "name")
    arena("ladder", "add", folder, "house=counter", "bob=random")
    send(folder, "ann", bot_text(choice="view.legal[-1]", before="print('first try')"))
    send(folder, "unlucky", "import missing_module")
    arena("ladder", "run", folder, "--until-settled")
    send(folder, "ann", bot_text(before="print('second try')"))
    arena("ladder", "run", folder, "--until-settled")
    return folder


def ranking(folder, *flags):
    return json.loads(arena("ranking", folder, "--format", "json", *flags).stdout)["ranking"]


def grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def test_the_ranking_has_a_row_for_each_name_and_the_export_has_versions(ladder):
    by_name = ranking(ladder)
    assert {row["name"]: row["version"] for row in by_name} == {"house": 1, "bob": 1, "Ann": 2}
    assert [row["rank"] for row in by_name] == [1, 2, 3]
    assert not any(row["provisional"] for row in by_name)
    versions = {(row["name"], row["version"]): row for row in ranking(ladder, "--view", "versions")}
    assert [versions["Ann", number]["current"] for number in (1, 2)] == [False, True]

    matches = [json.loads(line) for line in arena("export", ladder, "--bot", "ann").stdout.splitlines()]
    own_versions = [match["versions"][match["seats"].index("Ann")] for match in matches]
    assert own_versions == [1] * versions["Ann", 1]["matches"] + [2] * versions["Ann", 2]["matches"]

    first = matches[0]["id"]
    again = arena("bot", "debug", "Ann", ladder, "--match", first, "--decision", 1).stdout
    then = again.partition("Then it chose ")[2].partition(".")[0]
    assert "decision 1 of Ann@1" in again
    assert f"Now it chose {then}," in again


def test_a_final_plays_the_frozen_versions_and_everybody_gets_a_row(ladder, tmp_path):
    ladder = shutil.copytree(ladder, tmp_path / "ladder")
    arena("ladder", "add", ladder, "silent=bold", "yardstick=random")
    arena("ladder", "invite", ladder, "house", "absent")
    arena("ladder", "run", ladder, "--until-settled")
    entrants = [row["name"] for row in ranking(ladder) if row["name"] != "yardstick"]
    finalists = [*entrants[:3], "yardstick"]
    final = tmp_path / "final"
    arena("tournament", "run", "--from", ladder, "--top", 3, "--rounds", 2, "--out", final)
    on_the_ladder = dict(rows(ladder, "SELECT name, content_hash FROM entrant"))
    expected = {name: on_the_ladder[f"{name}@{playing(ladder)[name]}"] for name in finalists}
    assert dict(rows(final, "SELECT name, content_hash FROM entrant")) == expected
    with read_competition(Folder(final)) as played, read_competition(Folder(ladder)) as qualifier:
        for setting in ("rules", "limits", "sandbox", "build_network", "deals"):
            assert getattr(played.settings, setting) == getattr(qualifier.settings, setting)
        assert played.settings.seed != qualifier.settings.seed

    arena("report", final, "--publish-seed", "--out", tmp_path / "site")
    arena("verify", tmp_path / "site")
    assert not any("captain" in path.read_text() for path in (tmp_path / "site").glob("*.*"))

    arena("export", final, "--all-bots", "--out", tmp_path / "marks")
    sheet = grades(tmp_path / "marks")
    cut = entrants[3]
    assert {name: row["status"] for name, row in sheet.items()} == dict.fromkeys(entrants[:3], "ranked") | {
        cut: "not in the final",
        "absent": "sent nothing",
        "unlucky": "nothing that worked",
    }
    assert (sheet[cut]["rank"], sheet[cut]["qualifying_rank"]) == ("", "4")
    assert sheet[cut]["beats yardstick"] in ("yes", "no", "unclear")
    assert (sheet["Ann"]["version"], sheet["Ann"]["Index"], sheet["Ann"]["Rank"]) == ("2", "'=1", "captain")
    assert sorted(path.parent.name for path in (tmp_path / "marks").glob("*/matches.jsonl")) == sorted(entrants[:3])


def test_each_author_gets_only_their_own_feedback_from_a_ladder(ladder, tmp_path):
    arena("export", ladder, "--all-bots", "--out", tmp_path / "marks")
    texts = {path.relative_to(tmp_path / "marks").as_posix(): path.read_text() for path in tmp_path.glob("*/*/*")}
    assert [name for name, text in texts.items() if "first try" in text and "second try" in text] == ["Ann/bot.log"]
    assert [name for name, text in texts.items() if "missing_module" in text] == ["unlucky/uploads.txt"]
    assert grades(tmp_path / "marks")["silent"]["folder"] == ""
    match = json.loads(texts["Ann/matches.jsonl"].splitlines()[-1])["id"]
    done = arena(
        "bot", "debug", bot_file(tmp_path, "mine"), tmp_path / "marks" / "Ann", "--match", match, "--decision", 1
    )
    assert "Now it chose" in done.stdout


def test_a_backup_goes_on_with_its_waiting_uploads_and_a_final_waits_for_them(ladder, tmp_path):
    arena("tournament", "backup", ladder, "--out", tmp_path / "first")
    send(tmp_path / "first", "bob", bot_text())
    arena("tournament", "backup", tmp_path / "first", "--out", tmp_path / "second")
    with (
        read_competition(Folder(tmp_path / "second")) as copy,
        pytest.raises(InputError, match="1 upload still to check"),
    ):
        finalists_of(copy, top=2, report=print)
    arena("ladder", "run", tmp_path / "second", "--until-settled")
    assert playing(tmp_path / "second") == {"house": 1, "bob": 2, "Ann": 2}

    arena("ladder", "add", tmp_path / "second", "late=greedy")
    arena("ladder", "invite", tmp_path / "second", "late")
    with read_competition(Folder(tmp_path / "second")) as copy, pytest.raises(InputError, match="provisional: late"):
        finalists_of(copy, top=2, report=print)


def test_a_finals_own_file_and_flags_come_on_top_of_what_it_inherits(ladder, tmp_path):
    with read_competition(Folder(ladder)) as qualifier:
        inheritance = finalists_of(qualifier, top=None, report=print)
    (tmp_path / "final.toml").write_text('[clock]\nstart = "5s"\n[rules]\ntarget = 500')
    settings = resolve(tmp_path / "final.toml", Flags(bots=["greedy"], sandbox=False), inheritance)
    assert (settings.limits.start, settings.limits.move) == (5, 10)
    assert (settings.rules.target, settings.rules.deal_limit, settings.sandbox) == (500, 2, False)
    assert (len(settings.bots), settings.seats) == (4, 2)
    assert resolve(None, Flags(rules="classic"), inheritance).rules.describe() == "classic rules"


def test_the_best_of_a_tournament_go_through_and_a_roster_adds_the_absent(demo, tmp_path):
    best = [row["name"] for row in ranking(demo)][:3]
    arena("tournament", "run", "--from", demo, "--top", 3, "--rounds", 1, "--out", tmp_path / "final")
    (tmp_path / "roster.csv").write_text("name,id\nabsent,7\nRANDOM,8\ngreedy,1\nbold,2\ncautious,3\ncounter,4\n")
    arena("export", tmp_path / "final", "--all-bots", "--roster", tmp_path / "roster.csv", "--out", tmp_path / "marks")
    sheet = grades(tmp_path / "marks")
    assert {name for name, row in sheet.items() if row["status"] == "ranked"} == set(best)
    assert (sheet[""]["status"], sheet["random"]["id"], len(sheet)) == ("sent nothing", "8", 6)

"""The people of a ladder: their names and teams, their marks, and how they are forgotten."""

import csv
import json
import re
import urllib.request

import pytest

from arena.cli.people import invitees_in
from arena.competition.kinds import open_ladder
from arena.course import invitations
from arena.course.invitations import owner_of
from arena.store.folder import Folder
from tests.ladder.ladders import bot_text, new_ladder, playing, send
from tests.support import arena, export, running, serving, wait_for, write_files

ROSTER = """First name,Last name,ID number,Email address,Group,Pair
Anna,Kowal,s1001,ak@uni.example,Lab,Red
Jan,Nowak,s1002,jn@uni.example,Lab,red
Ewa,Wrobel,s1003,ew@uni.example,Lab,
Olga,Lisowska,s1004,ol@uni.example,Lab,
"""
PRIVATE = ("Kowal", "Nowak", "Wrobel", "Lisowska", "s100", "uni.example")
TALKS = bot_text(choice="view.note('secret note') or view.legal[0]", before="print('secret print')  # secret code")


def invite(folder, text, *flags):
    """The printed rows, by student number."""
    (folder.parent / "roster.csv").write_text(text)
    printed = arena("ladder", "invite", folder, "--roster", folder.parent / "roster.csv", *flags).stdout
    return {row["ID number"]: row for row in csv.DictReader(printed.splitlines())}


def marks(folder, out):
    arena("export", folder, "--all-bots", "--out", out)
    rows = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    return {row["ID number"]: row for row in rows}


def found_in(folder, words):
    files = [file for file in folder.rglob("*") if file.is_file()]
    content = b" ".join(bytes(file.relative_to(folder)) + file.read_bytes() for file in files)
    return [word for word in words if word.encode() in content]


def test_people_get_generated_names_and_only_a_team_column_makes_teams(tmp_path):
    alone = invite(new_ladder(tmp_path / "alone", sandbox=False), ROSTER)
    assert len({row["name"] for row in alone.values()}) == 4
    assert all(re.fullmatch(r"[a-z]+-[a-z]+", row["name"]) for row in alone.values())

    folder = new_ladder(tmp_path / "teams", sandbox=False)
    rows = invite(folder, ROSTER, "--team-column", "pair")
    anna, jan = rows["s1001"], rows["s1002"]
    assert anna["token"] != jan["token"]
    assert owner_of(anna["token"], Folder(folder)) == owner_of(jan["token"], Folder(folder)) == anna["name"]
    assert len({row["name"] for row in rows.values()}) == 3

    later = "Surname;Forename;ID number;Pair\nKowal;Anna;s2001;\nMarried;Ewa;s1003;Red\n"
    assert list(invite(folder, later, "--team-column", "pair")) == ["s2001"]
    assert owner_of(rows["s1003"]["token"], Folder(folder)) == anna["name"]
    assert "may be Anna Kowal (s1001) or" in arena("ladder", "withdraw", folder, "Anna Kowal", status=2).stderr
    assert sorted(marks(folder, tmp_path / "marks")) == ["s1001", "s1002", "s1003", "s1004", "s2001"]


def roster_of(pairs):
    """A dash leaves that person out."""
    rows = [f"Person {at},s{at},{pair}" for at, pair in enumerate(pairs) if pair != "-"]
    return "\n".join(["Name,ID number,Pair", *rows])


def names_behind(rows, folder):
    return [owner_of(row["token"], Folder(folder)) for row in rows.values()]


@pytest.mark.parametrize("later", ["AABB", "2211", "2233", ("Team 1", "team 1", "Team 2", "Team 2")])
def test_a_team_keeps_its_name_whatever_a_later_roster_calls_it(tmp_path, later):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    rows = invite(folder, roster_of("1122"), "--team-column", "Pair")
    names = names_behind(rows, folder)
    assert invite(folder, roster_of(later), "--team-column", "Pair") == {}
    assert names_behind(rows, folder) == names


@pytest.mark.parametrize(
    ("before", "later"),
    [
        ("112233", "--1122"),
        ("112233", "2-1133"),
        ("112233", "--1-22"),
        ("123", "-12"),
        ("111", "AA-"),
        ("11122", "2--11"),
    ],
)
def test_nobody_is_moved_when_a_roster_numbers_its_teams_anew_without_those_who_left(tmp_path, before, later):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    with open_ladder(folder) as ladder:

        def names_after(pairs):
            (tmp_path / "roster.csv").write_text(roster_of(pairs))
            invitations.invite(ladder, [], invitees_in(tmp_path / "roster.csv", None, "Pair"))
            return {person.id: name for name, team in ladder.people().items() for person in team}

        names = names_after(before)
        assert names_after(later) == names
        assert names_after(later) == names
        assert names_after(before) == names


def test_a_roster_of_one_moves_one_and_nobody_becomes_a_house_bot(tmp_path):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    rows = invite(folder, roster_of("1111122"), "--team-column", "Pair")
    first, *_, second = names_behind(rows, folder)
    invite(folder, roster_of("2------"), "--team-column", "Pair")
    assert names_behind(rows, folder) == [second, first, first, first, first, second, second]
    invite(folder, roster_of("-AAB---"), "--team-column", "Pair")
    assert len(set(names_behind(rows, folder))) == 4
    with open_ladder(folder) as ladder:
        assert not ladder.house_bots()


def test_people_who_join_up_play_under_the_name_that_has_a_bot(tmp_path):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    rows = invite(folder, ROSTER)
    _, jans, ewas, olgas = names_behind(rows, folder)
    arena("ladder", "add", folder, "s1002=greedy")
    said = arena("ladder", "invite", folder, "--roster", tmp_path / "roster.csv", "--team-column", "Pair").stderr
    assert names_behind(rows, folder) == [jans, jans, ewas, olgas]
    assert f"Anna Kowal (s1001) has moved from {rows['s1001']['name']} to {jans}." in said


@pytest.mark.long
def test_a_name_that_its_people_have_left_takes_nobodys_place_in_a_final(tmp_path):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    rows = invite(folder, ROSTER)
    for number, bot in zip(rows, ("greedy", "cautious", "bold", "random"), strict=True):
        arena("ladder", "add", folder, f"{number}={bot}")
    arena("ladder", "run", folder, "--until-settled")
    invite(folder, ROSTER, "--team-column", "Pair")
    names = set(names_behind(rows, folder))
    (left,) = set(playing(folder)) - names
    said = arena("tournament", "run", "--from", folder, "--rounds", 1, "--out", tmp_path / "final").stderr
    assert f"have moved to other teams: {left}" in said
    assert {name for match in export(tmp_path / "final") for name in match["seats"]} == names
    assert sorted(marks(tmp_path / "final", tmp_path / "marks")) == sorted(rows)


def download(folder, bots):
    files = {f"{who}_{at}_assignsubmission_file_bot.py": text for at, (who, text) in enumerate(bots.items())}
    return write_files(folder, files) / "*"


@pytest.mark.long
def test_a_download_neither_picks_one_of_a_teams_bots_nor_brings_back_the_withdrawn(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    rows = invite(folder, ROSTER, "--team-column", "Pair")
    at_odds = download(tmp_path / "one", {"Anna Kowal": bot_text(), "Jan Nowak": TALKS})
    assert "sent different bots" in arena("ladder", "add", folder, at_odds, status=2).stderr
    assert playing(folder) == {}

    arena("ladder", "withdraw", folder, "s1003")
    agreed = download(tmp_path / "other", dict.fromkeys(["Anna Kowal", "Jan Nowak", "Ewa Wrobel"], bot_text()))
    assert "is withdrawn, and is left out" in arena("ladder", "add", folder, agreed).stderr
    assert playing(folder) == {rows["s1001"]["name"]: 1}


def test_columns_choose_public_names_and_a_slip_is_pointed_out(tmp_path):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    assert invite(folder, ROSTER, "--column", "first name", "--column", "group")["s1001"]["name"] == "Anna Lab"
    assert (
        "is a new name, and is public. If you meant 'Anna Lab'" in arena("ladder", "invite", folder, "Ana Lab").stderr
    )
    assert '"Jan Lab"' in arena("ladder", "invite", folder, "jn@uni.example").stdout
    assert "is taken" in arena("ladder", "rename", folder, "s1001", "jan lab", status=2).stderr
    arena("ladder", "rename", folder, "s1001", "s1002")
    assert "also stands for Jan Nowak" in arena("ladder", "forget", folder, "s1002", "--yes", status=2).stderr


@pytest.mark.long
def test_a_download_that_is_added_goes_to_its_senders_names(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    rows = invite(folder, ROSTER)
    (tmp_path / "download").mkdir()
    for who in ("Red-Anna Kowal_1", "Red-Jan Nowak_2", "Zofia Nowa_3"):
        (tmp_path / "download" / f"{who}_assignsubmission_file_bot.py").write_text(bot_text())
    pattern = tmp_path / "download" / "*"
    assert (
        "Zofia Nowa_3_assignsubmission_file_bot.py fits nobody"
        in arena("ladder", "add", folder, pattern, status=2).stderr
    )
    assert playing(folder) == {}

    next(pattern.parent.glob("Zofia*")).rename(pattern.parent / "Ewa Wrobel_4_assignsubmission_file_bot.zip")
    arena("ladder", "add", folder, pattern, status=1)
    assert set(playing(folder)) == {rows["s1001"]["name"], rows["s1002"]["name"]}
    assert marks(folder, tmp_path / "marks")["s1003"]["status"] == "nothing that worked"
    arena("ladder", "forget", folder, "s1001", "--yes")
    assert found_in(folder, ["Kowal", "Nowak"]) == ["Nowak"]


@pytest.fixture
def played(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    rows = invite(folder, ROSTER, "--team-column", "Pair")
    arena("ladder", "add", folder, "greedy")
    send(folder, rows["s1001"]["name"], bot_text(), sent_as="Kowal.py")
    send(folder, rows["s1003"]["name"], TALKS, sent_as="Wrobel.py")
    arena("ladder", "run", folder, "--until-settled")
    return folder, rows


@pytest.mark.long
def test_no_report_or_final_holds_a_person_and_the_finals_marks_do(played, tmp_path):
    folder, rows = played
    arena("tournament", "run", "--from", folder, "--rounds", 1, "--out", tmp_path / "final")
    arena("ladder", "rename", folder, "Jan Nowak", "Aces")
    arena("report", folder, "--out", tmp_path / "public" / "ladder")
    arena("report", tmp_path / "final", "--out", tmp_path / "public" / "final", "--publish-seed")
    assert found_in(tmp_path / "public", PRIVATE) == []
    assert found_in(tmp_path / "final", ["Nowak", "Lisowska", "s100", "uni.example"]) == []

    sheet = marks(tmp_path / "final", tmp_path / "marks")
    assert [sheet[number]["status"] for number in sorted(sheet)] == ["ranked", "ranked", "ranked", "sent nothing"]
    assert sheet["s1002"]["name"] == rows["s1001"]["name"]
    assert sheet["s1002"]["last upload"].endswith("UTC")
    assert sheet["s1002"]["beats greedy"] in ("yes", "no", "unclear")


@pytest.mark.long
def test_forgetting_leaves_nothing_of_a_person_but_their_matches(played, tmp_path):
    folder, rows = played
    ewas = ["Wrobel", "s1003", "ew@uni", "secret code", "secret print", rows["s1003"]["name"]]
    matches = [match["deals"] for match in export(folder)]
    assert "nothing was removed" in arena("ladder", "forget", folder, "s1003", input="n\n", status=2).stderr
    assert found_in(folder, ewas) == ewas
    assert "secret note" in notes_of_all(folder, tmp_path / "before")

    arena("ladder", "forget", folder, "Ewa Wrobel", input="y\n")
    arena("ladder", "forget", folder, "s1002", "--yes")
    assert found_in(folder, [*ewas, "Nowak", "Kowal"]) == ["Kowal"]
    assert "secret note" not in notes_of_all(folder, tmp_path / "after")
    assert [match["deals"] for match in export(folder)] == matches
    assert owner_of(rows["s1002"]["token"], Folder(folder)) is None
    assert set(playing(folder)) == {"greedy", rows["s1001"]["name"]}
    assert sorted(marks(folder, tmp_path / "marks")) == ["s1001", "s1004"]

    arena("ladder", "forget", folder, "--everybody", "--yes")
    assert found_in(folder, PRIVATE) == []
    assert "Too few names" in arena("ladder", "run", folder, "--until-settled").stderr


def notes_of_all(folder, out):
    arena("export", folder, "--all-bots", "--out", out)
    return " ".join(file.read_text() for file in out.rglob("notes.txt"))


@pytest.mark.long
def test_an_entrant_renames_their_team_while_the_ladder_plays_on(played, tmp_path):
    folder, rows = played
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(path, method="GET"):
        headers = {"Authorization": f"Bearer {rows['s1002']['token']}"}
        with opener.open(urllib.request.Request(f"{site}/api/{path}", headers=headers, method=method)) as answer:
            return answer.read().decode()

    with serving(tmp_path) as site, running("ladder", "run", folder) as run:
        wait_for(Folder(folder).running)
        assert "Against the house bots" in ask("panels")
        assert json.loads(ask("name?name=Aces", "POST")) == {"done": False}
        wait_for(lambda: "Aces" in playing(folder))
        send(folder, "Aces", bot_text(remark="new"))
        wait_for(lambda: any("Aces@2" in match["seats"] for match in export(folder)), 90)
        assert "<bdi>Aces</bdi>" in ask("panels")
        assert run.poll() is None
    assert not any(match["fault"] for match in export(folder))
    assert rows["s1001"]["name"] not in arena("export", folder).stdout + arena("ranking", folder).stdout

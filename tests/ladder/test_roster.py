import csv
import io

import pytest

from arena.competition.kinds import open_ladder
from arena.competition.people import Person
from arena.course.invitations import invite, owner_of
from arena.course.roster import Invitee, read_roster
from arena.errors import InputError
from arena.store.folder import Folder
from tests.ladder.ladders import new_ladder
from tests.support import arena

NAMES = ["Team Żubr", "Team Sowa"]


def roster(folder, text, encoding="utf-8"):
    path = folder / "roster.csv"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    "text",
    [
        "name,id\nTeam Żubr,1\nTeam Sowa,2\n",
        "\ufeffID;NAME\r\n1;Team Żubr\r\n;\r\n\r\n2; Team\xa0Sowa \r\n",
        'sep=;\nAlgorithms, group 2;;\n\n"Id";"Name";\n1;Team Żubr;\n2;Team Sowa;\n',
        "id\tname\r1\tTeam Żubr\r2\tTeam Sowa",
        "First name,Surname,ID\nTeam,Żubr,1\nTeam,Sowa,2\n",
        "Team\nname,id\nTeam Żubr,1\nTeam Sowa,2\n",
        "Names;\nName;id\nTeam Żubr;1\nTeam Sowa;2\n",
        "Nazwisko;Imię;id\nŻubr;Team;1\nSowa;Team;2\n",
    ],
)
def test_a_roster_is_read_however_it_was_saved(tmp_path, text):
    people = [invitee.person for invitee in read_roster(roster(tmp_path, text)).invitees]
    assert [person.full_name for person in people] == NAMES
    assert [person.identifiers for person in people] == [{"id": {"1"}}, {"id": {"2"}}]


def test_a_lone_column_keeps_its_commas_and_another_column_can_be_chosen(tmp_path):
    assert read_roster(roster(tmp_path, "Name\nŻubr, Team\n")).invitees[0].person.full_name == "Żubr, Team"
    assert read_roster(roster(tmp_path, "Name,Index no.\nTeam Żubr,17\n"), ["index no"]).invitees[0].name == "17"


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("Team Żubr\nTeam Sowa\n", "utf-8", "no line has a heading"),
        ("name\nTeam Żubr\nteam żubr\n", "utf-8", "line 3: 'team żubr' is also on line 2"),
        ("name,id\n,1\n", "utf-8", "line 2: it has no name"),
        ("name,id\nŻubr, Team,1\n", "utf-8", "line 2: it has more cells"),
        ("name,id\nTeam Żubr,1\n---\n", "utf-8", "line 3: it has no name"),
        ("Author;Dr Nowak\nName;id\nTeam Żubr;1\n", "utf-8", "line 2: 'Name' looks like a heading"),
        ("name\n", "utf-8", "no name below"),
        ("name\nTeam Żubr\n", "cp1250", "CSV UTF-8"),
        pytest.param("name\n" + "a\n" * 2**20, "utf-8", "over the limit", id="large"),
    ],
)
def test_an_unclear_roster_is_refused_with_the_cause(tmp_path, text, encoding, message):
    with pytest.raises(InputError, match=message):
        read_roster(roster(tmp_path, text, encoding))


EXPORTS = {
    "Moodle, German": "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Rollen\nAnna,Kowal,1,a@x,\nU,V,2,,Trainer/in",
    "Moodle, French": "Prénom;Nom de famille;Numéro d'identification;Statut\nAnna;Kowal;1;Actif\nU;V;2;Suspendu",
    "Moodle, Russian": "Имя,Фамилия,Индивидуальный номер,Статус\nAnna,Kowal,1,\nU,V,2,Отчислен",
    "Canvas": "Student,ID,SIS User ID,Bot\n,,,Manual Posting\n  Points Possible,,,20\n"
    '"Kowal, Anna",5,1,\n"Student, Test",6,,',
    "Blackboard": "Last Name,First Name,Username,Student ID,Availability\nKowal,Anna,ak,1,Yes\nV,U,uv,2,No",
    "Google Classroom": "Last Name,First Name,Email Address,Bot\nDate,,,2 Nov\nPoints,,,100\nKowal,Anna,a@x,",
    "GitHub Classroom": '"identifier","github_username","github_id","name"\n"Anna Kowal","","",""',
    "USOS": "nazwisko;imie;imie2;skreslony;rezygnacja;nr_albumu\nKowal;Anna;Maria;0;0;1\nV;U;;1;0;2\nX;Y;;0;1;3",
}


@pytest.mark.parametrize("system", EXPORTS)
def test_a_course_systems_roster_gives_its_students_and_names_the_other_rows(tmp_path, system):
    read = read_roster(roster(tmp_path, EXPORTS[system]))
    (invitee,) = read.invitees
    assert "annakowal" in invitee.person.spellings
    assert len(read.left_out) == EXPORTS[system].count("\n") - 1


def test_two_columns_with_one_heading_are_both_kept(tmp_path):
    (invitee,) = read_roster(roster(tmp_path, "name,mark,mark\nann,4,5\n")).invitees
    assert invitee.person.details == {"name": "ann", "mark": "4", "mark (column 3)": "5"}


def test_a_name_cannot_look_like_a_version_and_its_refusal_replaces_no_token(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    with open_ladder(folder) as ladder:
        (first,) = invite(ladder, ["ann@example.org"])
        with pytest.raises(InputError, match="means version 2 of 'bob'"):
            invite(ladder, ["ann@example.org"], [Invitee(Person("Bob"), name="bob@2")])
    assert owner_of(first.token, Folder(folder)) == "ann@example.org"


def invited(*words):
    return {row["name"]: row for row in csv.DictReader(io.StringIO(arena("ladder", "invite", *words).stdout))}


def test_tokens_are_stored_hashed_and_only_replaced_on_purpose(tmp_path):
    folder = new_ladder(tmp_path / "ladder", url="https://example.org/thousand/")
    first = invited(folder, "--roster", roster(tmp_path, "name\nann\n=1+1\n"), "--column", "name")
    assert list(first) == ["ann", "'=1+1"]
    token = first["ann"]["token"]
    assert first["ann"]["link"] == f"https://example.org/thousand/me#{token}"
    assert not any(token.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())

    assert list(invited(folder, "--roster", roster(tmp_path, "name\nann\nlate\n"), "--column", "name")) == ["late"]
    assert owner_of(token, Folder(folder)) == "ann"
    new_token = invited(folder, "ANN")["ann"]["token"]
    assert owner_of(token, Folder(folder)) is None
    assert owner_of(new_token, Folder(folder)) == "ann"

"""A one-night contest, from a course system's download to the marks."""

import csv
import io
import json
import shutil
import tarfile
import zipfile

import pytest

from arena.competition.people import Person, who_may_be
from arena.errors import InputError
from arena.intake.archive import unpack
from arena.intake.source import parse_bot
from tests.ladder.ladders import bot_text
from tests.support import arena, export, require

ROSTER = """Student,ID,SIS User ID,SIS Login ID,Group
Points Possible,,,,
"Kowal, Anna",501,s1,akowal,Lab
"Nowak, Jan",502,s2,jnowak,Lab
"Wróbel, Ewa",503,s3,ewrobel,Lab
"Łoś, Olga",504,s4,olos,Lab
"""
PRIVATE = ("kowal", "nowak", "wróbel", "wrobel")
ANNA, JAN = bot_text(remark="one"), bot_text(remark="two")
NEEDS_HELP = bot_text(before="import helpers")


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for member, text in members:
            header = tarfile.TarInfo(member) if isinstance(member, str) else member
            header.size = len(text)
            archive.addfile(header, io.BytesIO(text.encode()))
    return data.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def play(home, files, *flags, out="cup"):
    write(home, {"roster.csv": ROSTER} | {f"{out}-files/{name}": content for name, content in files.items()})
    pattern = f"{out}-files/*/*" if any("-submissions/" in name for name in files) else f"{out}-files/*"
    short = ["--rounds", 1, "--rule", "deal_limit=2", "--move-time", "10s", "--no-sandbox"]
    return arena("tournament", "run", "--bot", pattern, "--skip-broken", *short, *flags, "--out", out, cwd=home)


def marks(home, *words, status=0):
    """The rows by student number, and what the command said."""
    shutil.rmtree(home / "marks", ignore_errors=True)
    done = arena("export", *words, "--all-bots", "--roster", "roster.csv", "--out", "marks", cwd=home, status=status)
    rows = csv.DictReader((home / "marks" / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    return {row["SIS User ID"]: row for row in rows}, done.stderr


def statuses(rows):
    return [rows[number]["status"] for number in sorted(rows)]


DOWNLOADS = {
    "Canvas": {
        "kowalanna_501_9001_bot.py": "def (:",
        "kowalanna_501_9005_bot-1.py": ANNA,
        "nowakjan_LATE_502_9002_bot.py": NEEDS_HELP,
        "nowakjan_LATE_502_9003_helpers-2.py": "",
        "wrobelewa_503_9004_bot.ipynb": "{}",
    },
    "Blackboard": {
        "Task_2_akowal_attempt_2026-11-02-10-15-00_bot.py": "def (:",
        "Task_2_akowal_attempt_2026-11-03-09-00-41.txt": "a receipt",
        "Task_2_akowal_attempt_2026-11-03-09-00-41_bot.py": ANNA,
        "Task_2_jnowak_attempt_2026-11-02-23-58-12_final.tar.gz": tarred([("jan/bot.py", JAN)]),
        "Task_2_ewrobel_attempt_2026-11-02-23-58-12.txt": "a receipt, and no file",
    },
    "Moodle": {
        "Anna Kowal_7001_assignsubmission_file/bot.py": ANNA,
        "Anna Kowal_7001_assignsubmission_onlinetext/onlinetext.html": "Hello",
        "Team 1-Jan Nowak_7002_assignsubmission_file_bot.py": JAN,
        "Ewa Wróbel_7003_assignsubmission_file/bot.rar": "Rar!",
    },
    "GitHub Classroom": {
        "bot-submissions/bot-akowal/bot.py": ANNA,
        "bot-submissions/bot-jnowak/src/bot.py": JAN,
        "bot-submissions/bot-ewrobel/README.md": "To do",
    },
    "Google": {"Anna Kowal - bot.py": ANNA, "bot - Jan Nowak.py": JAN, "Ewa Wróbel - bot.ipynb": "{}"},
}


@pytest.mark.parametrize(
    "system", [name if name == "Canvas" else pytest.param(name, marks=pytest.mark.long) for name in DOWNLOADS]
)
def test_a_download_gives_each_student_their_status_and_publishes_nobody(tmp_path, system):
    play(tmp_path, DOWNLOADS[system])
    rows, said = marks(tmp_path, "cup")
    assert statuses(rows) == ["ranked", "ranked", "nothing that worked", "sent nothing"]
    assert "send" in rows["s3"]["remark"]
    assert "Points Possible" in said
    assert rows["s1"]["Student"] == "Kowal, Anna"
    assert {len(match["seats"]) for match in export(tmp_path / "cup")} == {2}

    arena("report", "cup", "--out", "site", "--publish-seed", cwd=tmp_path)
    arena("verify", "site", cwd=tmp_path)
    arena(
        "export",
        "cup",
        "--bot",
        "akowal" if system in ("Blackboard", "GitHub Classroom") else "Kowal Anna",
        "--out",
        "own",
        cwd=tmp_path,
    )
    public = [file for folder in ("site", "own") for file in (tmp_path / folder).rglob("*") if file.is_file()]
    text = " ".join(file.read_text(errors="replace") for file in public).lower()
    assert rows["s1"]["name"] in text
    assert [word for word in PRIVATE if word in text] == []


def test_names_and_their_order_follow_from_the_files_and_not_from_the_people(tmp_path):
    for folder, (first, second) in {"one": ("Anna Kowal", "Jan Nowak"), "other": ("Zofia Lis", "Ewa Lis")}.items():
        write(tmp_path / folder, {f"{first} - bot.py": ANNA, f"{second} - bot.py": JAN})
    one, other = ([bot.name for bot in parse_bot(f"{tmp_path / folder}/*")] for folder in ("one", "other"))
    assert one == other


@pytest.mark.parametrize(
    ("files", "senders"),
    [
        (
            ["Anna van Dijk - bot.py", "Jan K. O'Neil - bot.py", "王伟 - bot.py"],
            ["Anna van Dijk", "Jan K. O'Neil", "王伟"],
        ),
        (["My Bot - Ewa Lis.tar.gz", "My Bot - Ola Bak(1).py"], ["Ewa Lis", "Ola Bak"]),
        (["lis-bak_5_9001_bot.py", "bak_6_9002_a.zip", "bak_6_9003_b.zip", "Ola.py"], ["Ola", "bak", "lis-bak"]),
    ],
)
def test_no_file_of_a_download_keeps_a_name_that_came_from_a_person(tmp_path, files, senders):
    write(tmp_path, dict.fromkeys(files, ANNA))
    assert sorted(sender.who for bot in parse_bot(f"{tmp_path}/*") for sender in bot.sent_by) == senders


def test_a_namesake_with_another_number_in_canvas_is_somebody_else(tmp_path):
    write(tmp_path, {"kowalanna_501_9001_bot.py": ANNA})
    (bot,) = parse_bot(f"{tmp_path}/*")
    same, other = (Person("Kowal, Anna", {"Student": "Kowal, Anna", "ID": number}) for number in ("501", "777"))
    assert who_may_be(Person.who_sent(bot.sent_by[0]), [other]) == []
    assert who_may_be(Person.who_sent(bot.sent_by[0]), [other, same]) == [same]


def test_a_groups_files_are_one_entry_and_a_sample_is_a_yardstick(tmp_path):
    files = {f"Team 1-{name}_assignsubmission_file/bot.py": ANNA for name in ("Anna Kowal_1", "Jan Nowak_2")}
    play(tmp_path, files | {"Ewa Wróbel_3_assignsubmission_file_mine.py": ANNA}, "--bot", "counter", "--rounds", 30)
    rows, _ = marks(tmp_path, "cup")
    assert sorted(rows) == ["s1", "s2", "s3", "s4"]
    assert rows["s1"]["name"] == rows["s2"]["name"] == rows["s3"]["same files as"]
    assert {rows["s1"]["rank"], rows["s3"]["rank"]} == {"1", "2"}
    assert rows["s1"]["too close to"] == f"#{rows['s3']['rank']}"
    assert [rows[number]["beats counter"] for number in ("s1", "s4")] == ["no", ""]


def test_a_file_that_fits_nobody_or_two_is_named_until_the_roster_settles_it(tmp_path):
    play(tmp_path, {"Anna Kowal_7_assignsubmission_file_bot.py": ANNA, "jnowak.py": JAN, "final2.py": JAN})
    (tmp_path / "roster.csv").write_text(f'{ROSTER}"Kowal, Anna",505,s5,akowal2,Lab\n')
    rows, said = marks(tmp_path, "cup", status=1)
    assert "final2 fits nobody" in said and "fits Kowal, Anna (501) and Kowal, Anna (505)" in said
    assert [rows[f"s{number}"]["status"] for number in range(1, 6)] == ["unclear", "ranked", *["unclear"] * 3]

    (annas,) = {name for match in export(tmp_path / "cup") for name in match["seats"]} - {"jnowak", "final2"}
    settled = ROSTER.replace("Group", "entry").replace("ewrobel,Lab", "ewrobel,final2").replace("Lab", "")
    (tmp_path / "roster.csv").write_text(f'{settled}"Kowal, Anna",505,s5,akowal2,{annas}\n')
    assert statuses(marks(tmp_path, "cup")[0]) == ["sent nothing", "ranked", "ranked", "sent nothing", "ranked"]


@pytest.mark.long
def test_marks_follow_the_pooled_ranking_without_an_excluded_person(tmp_path):
    early = {"Anna Kowal - bot.py": ANNA, "Jan Nowak - bot.py": JAN}
    play(tmp_path, early, "--bot", "greedy", "--seats", 2)
    play(tmp_path, early | {"Olga Łoś - bot.py": bot_text("view.legal[-1]")}, "--seats", 2, out="late")
    pooled = ["cup", "late", "--exclude", "Jan Nowak"]
    rows, _ = marks(tmp_path, *pooled)
    assert statuses(rows) == ["ranked", "excluded", "sent nothing", "ranked"]
    ranking = json.loads(arena("ranking", *pooled, "--format", "json", cwd=tmp_path).stdout)["ranking"]
    ratings = {row["name"]: row["rating"] for row in ranking if row["name"] != "greedy"}
    assert {row["name"]: float(row["rating"]) for row in rows.values() if row["rating"]} == ratings


@pytest.mark.long
def test_the_same_file_from_two_people_in_two_contests_gives_each_their_row(tmp_path):
    play(tmp_path, {"Anna Kowal - bot.py": ANNA, "Jan Nowak - bot.ipynb": "{}"}, "--bot", "greedy")
    play(tmp_path, {"Ewa Wróbel - bot.py": JAN, "Olga Łoś - bot.ipynb": "{}"}, "--bot", "greedy", out="late")
    rows, _ = marks(tmp_path, "cup", "late")
    assert statuses(rows) == ["ranked", "nothing that worked"] * 2


@pytest.mark.long
def test_one_persons_file_in_two_of_moodles_tasks_is_one_entry(tmp_path):
    play(tmp_path, {"Anna Kowal_7001_assignsubmission_file/bot.py": ANNA}, "--bot", "greedy")
    play(tmp_path, {"Anna Kowal_8001_assignsubmission_file/bot.py": ANNA}, "--bot", "greedy", out="late")
    assert marks(tmp_path, "cup", "late")[0]["s1"]["status"] == "ranked"


def test_a_check_names_a_notebook_in_a_folder_as_such(tmp_path):
    write(tmp_path, {"mine/bot.ipynb": "{}"})
    done = arena("bot", "check", tmp_path / "mine", status=1)
    assert "is a notebook" in done.stdout + done.stderr


def special(name, kind, target=""):
    header = tarfile.TarInfo(name)
    header.type, header.linkname = kind, target
    return header, ""


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ([("../bot.py", "")], "outside the bot's folder"),
        ([("bot.py", "x" * 1_500_000)], "over the limit of 1 MiB"),
        ([(".git/pack", "x" * 3_000_000)], "over the limit of 1 MiB"),
        ([(f"{number}.py", "") for number in range(11)], "over the limit of 10 files"),
        ([special("bot.py", tarfile.LNKTYPE, "/etc/passwd")], "hard link or a device"),
        ([special("bot.py", tarfile.FIFOTYPE)], "hard link or a device"),
    ],
)
def test_a_tar_has_the_limits_of_a_zip(tmp_path, members, message):
    (tmp_path / "bot.tgz").write_bytes(tarred(members))
    with pytest.raises(InputError, match=message):
        unpack(tmp_path / "bot.tgz", tmp_path / "out", max_files=10, max_bytes=2**20)


@pytest.mark.parametrize("data", [b"plain text", tarred([("bot.py", ANNA * 50)])[:-60]])
def test_a_damaged_tar_is_named_as_such(tmp_path, data):
    (tmp_path / "bot.tar.gz").write_bytes(data)
    with pytest.raises(InputError, match=r"is damaged, or is not a tar\.gz"):
        unpack(tmp_path / "bot.tar.gz", tmp_path / "out", max_files=10, max_bytes=2**20)


def test_an_author_is_told_of_a_pointer_and_where_a_log_may_go(tmp_path):
    require(shutil.which("bwrap"), "bubblewrap")
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
    write(tmp_path / "mine", {"bot.py": bot_text(before="open('bot.log', 'w')"), "model.pt": pointer})
    said = arena("bot", "check", tmp_path / "mine", "--sandbox", status=1).stdout
    assert "Git LFS pointers, and not the files themselves: model.pt" in said
    assert "It may write in /tmp" in said


@pytest.mark.long
def test_a_wheel_among_the_files_is_installed(tmp_path):
    write(tmp_path, {"bot.py": bot_text(before="import tactics"), "other-1-cp39-cp39-win_amd64.whl": ""})
    with zipfile.ZipFile(tmp_path / "tactics-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tactics.py", "")
        wheel.writestr("tactics-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tactics\nVersion: 1\n")
        wheel.writestr("tactics-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("tactics-1.dist-info/RECORD", "")
    said = arena("bot", "check", tmp_path).stdout
    assert "installed tactics-1" in said and "left out other-1" in said

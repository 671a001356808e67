"""Follows the guide to hosting a ladder, with its own files and commands, and thirty generated authors.

Only the address, the deadline and the number of matches are changed. The services' commands run without systemd.
"""

import csv
import json
import re
import shlex
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from arena.authoring.submit import LadderClient, packed
from arena.errors import ArenaError
from arena.intake.samples import sample_folder
from arena.intake.source import parse_one_bot
from tests.support import ROOT, arena, export, require, running, wait_for, write_files
from tests.web.nginx import changed, free_port, listens, proxy_from

pytestmark = pytest.mark.long
GUIDE = (ROOT / "docs" / "ladder-hosting.md").read_text(encoding="utf-8")
AUTHORS = [f"Autor {number:02} Żółć" for number in range(1, 31)]
IN_A_BROWSER, WITH_THE_COMMAND, IMPROVING, SLIPPING, UNLUCKY, SILENT = AUTHORS[:6]
SAMPLES = ("greedy", "cautious", "bold", "counter")


def command(start):
    """The words after `arena` of the guide's command that starts so."""
    (line,) = re.findall(rf"^(?:ExecStart=/opt/arena/bin/)?arena ({start}[^>#\n]*)", GUIDE, flags=re.MULTILINE)
    return shlex.split(line)


def generated_bot(home, author, sample):
    """A file for every second author, and a folder for the others."""
    text = "import missing" if sample is None else f"{(sample_folder(sample) / 'bot.py').read_text()}\n# {author}\n"
    folder = write_files(home / "bots" / f"{author} {sample}", {"bot.py": text})
    return folder / "bot.py" if AUTHORS.index(author) % 2 == 0 else folder


def set_up(home, site):
    (ladder_file,) = re.findall(r"```toml\n(.*?)```", GUIDE, flags=re.DOTALL)
    changes = {
        "https://example.org/thousand": site,
        "matches_each = 400": "matches_each = 24",
        "2027-01-31T23:59:00+01:00": (datetime.now(UTC) + timedelta(days=1)).isoformat(),
    }
    (home / "ladder.toml").write_text(changed(ladder_file, changes))
    rows = [f"{author.rpartition(' ')[0]};Żółć;{100 + number}" for number, author in enumerate(AUTHORS)]
    (home / "class.csv").write_text(
        "\r\n".join(["Group 1;;", "First name;Surname;Number", *rows]), encoding="utf-8-sig"
    )
    arena(*command("ladder create"), cwd=home)
    invitations = arena(*command("ladder invite"), "--column", "first name", "--column", "surname", cwd=home).stdout
    return {row["name"]: row for row in csv.DictReader(invitations.splitlines())}


def test_thirty_authors_go_from_their_invitations_to_a_final_that_verifies(new_page, tmp_path):
    require(shutil.which("bwrap"), "bubblewrap")
    public_port, arena_port = free_port(), free_port()
    site = f"https://127.0.0.1:{public_port}/thousand"
    invitations = set_up(tmp_path, site)
    assert list(invitations) == AUTHORS

    def upload(author, sample):
        client = LadderClient(site, invitations[author]["token"], authority=tmp_path / "cert.pem")
        return client, client.send(*packed(parse_one_bot(str(generated_bot(tmp_path, author, sample)))))

    serve = [str(arena_port) if word == "8000" else word for word in command("serve")]
    quiet = {"cwd": tmp_path, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    proxy = proxy_from(GUIDE, tmp_path, public_port, f"http://127.0.0.1:{arena_port}", read_timeout=60)
    with running(*serve, **quiet), proxy:
        wait_for(lambda: listens(arena_port))
        # These arrive before the run has started.
        sent = [upload(author, SAMPLES[number % 4]) for number, author in enumerate(AUTHORS[6:])]
        sent += [upload(IMPROVING, "bold"), upload(IMPROVING, "counter")]
        sent += [upload(SLIPPING, "greedy"), upload(SLIPPING, None), upload(UNLUCKY, None)]
        with running(*command("ladder run"), **quiet):
            page = new_page(ignore_https_errors=True)
            page.goto(invitations[IN_A_BROWSER]["link"])
            page.set_input_files("#file", generated_bot(tmp_path, IN_A_BROWSER, "counter"))
            page.click("#send")
            (tmp_path / "token.txt").write_text(invitations[WITH_THE_COMMAND]["link"])
            flags = ["--token-file", "token.txt", "--ca", "cert.pem", "--no-wait"]
            arena("bot", "submit", generated_bot(tmp_path, WITH_THE_COMMAND, "cautious"), *flags, cwd=tmp_path)
            arena(*command("tournament backup"), cwd=tmp_path)
            verdicts = [list(client.follow(progress))[-1].state for client, progress in sent]
            expect(page.locator(".uploads .badge")).to_have_text("playing", timeout=300_000)
        assert verdicts.count("rejected") == verdicts[-2:].count("rejected") == 2
        arena("ladder", "set", "winter", "--closes", datetime.now(UTC).isoformat(), cwd=tmp_path)
        with pytest.raises(ArenaError, match="closed"):
            upload(SILENT, "greedy")
        arena("ladder", "run", "winter", "--until-settled", cwd=tmp_path)
        page.goto(f"{site}/")
        page.get_by_role("link", name="See the ranking").click()
        expect(page.locator("#ranking tbody tr")).to_have_count(28 + 3)  # with the house bots
    log = (tmp_path / "access.log").read_text()
    assert "/thousand/api/uploads" in log
    assert not any(row["token"] in log for row in invitations.values())

    ranking = json.loads(arena("ranking", "winter", "--format", "json", cwd=tmp_path).stdout)["ranking"]
    assert {row["name"]: row["version"] for row in ranking if row["version"] > 1} == {IMPROVING: 2}
    assert not any(row["provisional"] for row in ranking)
    assert not any(match["fault"] for match in export(tmp_path / "winter"))

    arena(*command("tournament run --from"), "--rounds", 1, cwd=tmp_path)
    arena(*command("report"), cwd=tmp_path)
    assert "Verified: all " in arena(*command("verify"), cwd=tmp_path).stdout
    arena(*command("export"), cwd=tmp_path)
    with (tmp_path / "grades" / "grades.csv").open(encoding="utf-8-sig") as file:
        grades = {row["name"]: row for row in csv.DictReader(file)}
    assert [grades[author]["Number"] for author in AUTHORS] == [str(100 + number) for number in range(30)]
    best_entrants = [row["name"] for row in ranking if row["name"] in AUTHORS][:8]
    assert {name for name, row in grades.items() if row["rank"]} == set(best_entrants)
    assert (grades[UNLUCKY]["status"], grades[SILENT]["status"]) == ("nothing that worked", "sent nothing")

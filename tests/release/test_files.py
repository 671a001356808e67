"""Every released key of a tournament file and of a manifest has its effect, and what is written keeps its keys."""

import re

import pytest

from tests.release.releases import csv_header, json_lines, key_paths, lost, only_keys, promised_to_programs, read_json
from tests.support import arena, certificate, write_files

pytestmark = promised_to_programs()


def assert_holds(today, released):
    assert only_keys(today, key_paths(released)) == released


def read_settings(site):
    """A new report may have a newer format. Why a bot was skipped is told in words that may change."""
    settings = read_json(site / "tournament.json")
    del settings["format"]
    for bot in settings["bots"]:
        bot["skipped"] = bool(bot["skipped"])
    return settings


def read_matches(folder):
    return json_lines((folder / "matches.jsonl").read_text(encoding="utf-8"))


def write_manifest(inputs, build):
    write_files(inputs, {"built/bot.toml": f'build = "{build}"\nrun = "python built.py"\n'})


def test_a_contest_gives_the_released_report_and_authors_export(release, inputs):
    """The report shows the file's settings and rules, and the author's export shows its clock."""
    arena("tournament", "run", "contest.toml", "--out", "out", cwd=inputs)
    assert sorted(file.name for file in (inputs / "out/bots/builder").iterdir()) == ["bot.toml", "source.py"]

    site, released_site = inputs / "site", release / "reports" / "contest"
    arena("report", "out", "--out", site, "--publish-seed", "--replays", 0, cwd=inputs)
    assert_holds(read_settings(site), read_settings(released_site))
    assert_holds(read_matches(site), read_matches(released_site))
    assert lost(key_paths(read_json(released_site / "ranking.json")), key_paths(read_json(site / "ranking.json"))) == []

    author, released_author = inputs / "author", release / "author"
    arena("export", "out", "--bot", "wrong", "--out", author, cwd=inputs)
    assert [file.name for file in released_author.iterdir() if not (author / file.name).exists()] == []
    assert_holds(read_json(author / "bot.json"), read_json(released_author / "bot.json"))
    assert_holds(read_matches(author), read_matches(released_author))
    released_header = csv_header((released_author / "times.csv").read_text())
    assert csv_header((author / "times.csv").read_text())[: len(released_header)] == released_header


@pytest.mark.long
def test_the_keys_for_time_and_the_sandbox(inputs, sandbox):
    arena("tournament", "run", "timed.toml", "--out", "out", cwd=inputs)
    records = json_lines(arena("export", inputs / "out").stdout)
    assert [record["seats"] for record in records] == [["random", "renamed"], ["renamed", "random"]]
    assert records[0]["rules"]["preset"] == "classic"


@pytest.mark.long
def test_the_key_for_memory(inputs, sandbox):
    refused = arena("tournament", "run", "capped.toml", "--out", "capped", cwd=inputs, status=1)
    assert re.search("glutton .* before it was ready to play", refused.stderr)
    roomy = (inputs / "capped.toml").read_text().replace("777MB", "1500MB")
    (inputs / "roomy.toml").write_text(roomy)
    arena("tournament", "run", "roomy.toml", "--rounds", 1, "--out", "roomy", cwd=inputs)


@pytest.mark.long
def test_the_keys_for_a_sandboxed_build(inputs, sandbox):
    """The build takes its bot from the toolchain, and fails if it sees a network card."""
    write_files(inputs, {"tools/first.py": (inputs / "builder/source.py").read_text()})
    has_no_network = "! grep -E '^ *(eth|en|wl)' /proc/net/dev"
    build = f"cp {inputs}/tools/first.py built.py && {has_no_network}"
    write_manifest(inputs, build)
    arena("tournament", "run", "building.toml", "--out", "out", cwd=inputs)
    records = json_lines(arena("export", inputs / "out").stdout)
    assert [record["fault"] for record in records] == [None, None]

    write_manifest(inputs, f"{build} && head -c 70M /dev/zero > large")
    refused = arena("tournament", "run", "building.toml", "--out", "too-large", cwd=inputs, status=1)
    assert "build_space" in refused.stderr


@pytest.mark.long
def test_the_keys_for_remote_bots(inputs):
    certificate(inputs)
    done = arena("tournament", "run", "remote.toml", "--out", "out", cwd=inputs)
    assert re.search(r"far: arena bot run .*--address localhost:\d+ .*--ca .*cert\.pem", done.stderr), done.stderr
    assert "far was withdrawn" in done.stdout

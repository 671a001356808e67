"""A private league: names and versions, with no sandbox and no server."""

import json
from collections import Counter, defaultdict

import pytest

from arena.competition.kinds import open_ladder
from arena.errors import InputError
from arena.ladder.creating import change_terms
from arena.settings.flags import Flags
from arena.settings.ladder import resolve_ladder
from tests.ladder.ladders import bot_file, new_ladder, playing, rows
from tests.support import arena, export


def test_the_last_good_version_plays_and_the_same_content_is_no_new_version(tmp_path):
    folder = new_ladder(tmp_path / "league", sandbox=False)
    first = bot_file(tmp_path, "first")
    renamed = bot_file(tmp_path, "first (1)")
    second = bot_file(tmp_path, "second", choice="view.legal[-1]")
    broken = bot_file(tmp_path, "broken", choice="1 / 0")

    done = arena("ladder", "add", folder, *(f"ann={bot}" for bot in (first, renamed, second, broken)), status=1)
    verdicts = [line for line in done.stdout.splitlines() if line.startswith("ann")]
    assert verdicts[:3] == [
        "ann: accepted as version 1.",
        "ann: the same as version 1, which is already playing.",
        "ann: accepted as version 2.",
    ]
    assert verdicts[3].startswith("ann: rejected")
    assert "ZeroDivisionError" in done.stdout
    assert playing(folder) == {"ann": 2}

    assert "back to version 1" in arena("ladder", "revert", folder, "ANN", 1).stdout
    assert playing(folder) == {"ann": 1}
    assert "no version 3" in arena("ladder", "revert", folder, "ann", 3, status=2).stderr
    assert rows(folder, "SELECT name FROM entrant ORDER BY id") == [("ann@1",), ("ann@2",)]


def test_a_league_settles_and_a_new_version_meets_only_other_names(tmp_path):
    folder = tmp_path / "league"
    arena("ladder", "create", folder, "--seats", 3, "--matches-each", 12, "--rule", "deal_limit=2")
    arena("ladder", "add", folder, "greedy", "bold")
    assert (
        "a table needs 3 with a bot, and the ladder has 2" in arena("ladder", "run", folder, "--until-settled").stderr
    )

    arena("ladder", "add", folder, "cautious", "mine=random")
    assert "All 4 names are settled" in arena("ladder", "run", folder, "--until-settled").stderr
    before = export(folder)
    arena("ladder", "add", folder, "mine=counter")
    arena("ladder", "run", folder, "--until-settled")
    after = export(folder)
    assert after[: len(before)] == before
    assert all("mine@2" in match["seats"] and "mine@1" not in match["seats"] for match in after[len(before) :])
    played = Counter(label for match in after for label in match["seats"])
    assert len(played) == 5
    assert min(played.values()) >= 12

    seats_taken = defaultdict(set)
    for match in after:
        for seat, label in enumerate(match["seats"]):
            seats_taken[match["series"], label].add(seat)
    assert all(seats == {0, 1, 2} for seats in seats_taken.values())

    arena("ladder", "withdraw", folder, "Bold")
    assert playing(folder) == {"greedy": 1, "cautious": 1, "mine": 2}
    assert export(folder) == after


@pytest.mark.long
def test_a_version_that_no_longer_starts_gives_way_to_the_last_good_one(tmp_path):
    folder = new_ladder(tmp_path / "league", sandbox=False)
    needed = tmp_path / "needed"
    needed.touch()
    fragile = bot_file(tmp_path, "fragile", before=f"open({str(needed)!r}).close()")
    arena("ladder", "add", folder, "greedy", "ann=bold", f"ann={fragile}")
    needed.unlink()
    done = arena("ladder", "run", folder, "--until-settled")
    assert "ann@2 is withdrawn" in done.stderr
    assert playing(folder) == {"greedy": 1, "ann": 1}
    matches = export(folder)
    assert {match["seats"][match["fault"]["seat"]] for match in matches if match["fault"]} == {"ann@2"}
    assert sum("ann@1" in match["seats"] for match in matches) >= 8


def test_two_changes_of_terms_at_once_are_both_kept(tmp_path):
    folder = new_ladder(tmp_path / "league", sandbox=False)
    with open_ladder(folder) as slower:  # it has read the terms before the other command changes them
        arena("ladder", "set", folder, "--uploads-a-day", 4)
        change_terms(slower, Flags(), {"matches_each": 44})
    with open_ladder(folder) as ladder:
        assert (ladder.terms.uploads_a_day, ladder.terms.matches_each) == (4, 44)


@pytest.mark.long
def test_a_ladder_file_gives_the_terms_and_the_first_bots(tmp_path):
    file = tmp_path / "ladder.toml"
    file.write_text(
        'name = "Club"\nseats = 2\nMatches-Each = 50\nuploads_a_day = 3\ncloses = 2027-01-31T23:59:00+01:00\n'
        '[[bots]]\nsample = "greedy"\n'
    )
    arena("ladder", "create", tmp_path / "club", file, "--matches-each", 60)
    assert playing(tmp_path / "club") == {"greedy": 1}
    shown = arena("ladder", "set", tmp_path / "club", "--uploads-a-day", 4).stdout
    terms = {words[0]: words[-1] for words in map(str.split, shown.splitlines())}
    assert (terms["matches_each"], terms["uploads_a_day"], terms["closes"]) == ("60", "4", "2027-01-31T23:59:00+01:00")
    ((settings,),) = rows(tmp_path / "club", "SELECT settings FROM tournament")
    assert json.loads(settings)["build_network"] is True
    assert "already holds" in arena("ladder", "create", tmp_path / "club", status=2).stderr
    assert "is for a ladder" in arena("tournament", "run", file, cwd=tmp_path, status=2).stderr
    assert "use `arena ladder run`" in arena("tournament", "resume", tmp_path / "club", status=2).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("closes = 2027-01-31", "closes: give the time of day and its offset"),
        ("closes = 2027-01-31T23:59:00", "closes: give the time of day and its offset"),
        ('closes = "31.01.2027"', "closes: expected a date and time"),
        ("matches_each = 0", "matches_each: expected a whole number"),
        ('url = "example.org"', "url: expected the site's address"),
        ("rounds = 3", "rounds: a ladder draws its own tables"),
        ("[rules]\nuploads_a_day = 3", "'uploads_a_day' belongs at the top"),
    ],
)
def test_a_wrong_term_is_refused_by_name(tmp_path, line, message):
    (tmp_path / "ladder.toml").write_text(line)
    with pytest.raises(InputError, match=message):
        resolve_ladder(tmp_path / "ladder.toml", Flags(), {})

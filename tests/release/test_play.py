"""A release's bots still play, and its seeds still give the same matches."""

import json
import shutil

import pytest

from tests.release.releases import (
    INTERFACE_LIST,
    RELEASES,
    SEEDED,
    export_hash,
    key_paths,
    only_keys,
    promised_to_programs,
    read_json,
)
from tests.support import arena, require


def presets_with_old_bots():
    """Each release, with the presets under which its bots were recorded."""
    for release in RELEASES:
        for preset in read_json(release / "expected.json")["old_bots"]:
            is_quick = preset == "online" and (release / INTERFACE_LIST).exists()
            marks = [] if is_quick else [pytest.mark.long]
            yield pytest.param(release, preset, marks=marks, id=f"{release.name}-{preset}")


@pytest.mark.parametrize(("release", "preset"), list(presets_with_old_bots()))
def test_old_bots_play_the_same_whole_matches_without_a_fault(expected, inputs, preset):
    """One uses today's SDK, one carries the release's SDK, and one is the release's Go starter."""
    require(shutil.which("go"), "Go")
    run, out = expected["old_bots"][preset], inputs / "out"
    arena(*run["words"], "--out", out, cwd=inputs)
    assert arena("match", "list", out, "--forfeits").stdout == ""
    assert export_hash(out, expected["export_keys"]) == run["export"]
    for name in ("veteran", "frozen"):
        log = (out / "logs" / f"{name}.log").read_text()
        assert "match ended in place" in log
        assert "Traceback" not in log


@pytest.mark.long
@promised_to_programs()
@pytest.mark.parametrize(("preset", "seats"), SEEDED)
def test_the_same_seed_gives_the_released_export(expected, preset, seats, tmp_path):
    run = expected["seeded"][f"{preset}-{seats}"]
    arena(*run["words"], "--out", tmp_path / "out")
    assert export_hash(tmp_path / "out", expected["export_keys"]) == run["export"]


@promised_to_programs()
def test_a_comparison_gives_the_released_result(expected, tmp_path):
    words, released = expected["comparison"]["words"], expected["comparison"]["result"]
    result = json.loads(arena(*words, "--out", tmp_path / "out").stdout)
    assert key_paths(released) <= key_paths(result)
    which_decision = ("new_match", "old_match", "seat", "deal", "move", "decision", "new_chose", "old_chose")
    pinned = key_paths(released) - {f".differed_most.{key}" for key in which_decision}  # see CHANGELOG.md
    assert only_keys(result, pinned) == only_keys(released, pinned)

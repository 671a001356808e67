"""The pages of the manual that are meant to be followed work as they are written."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.long


def follow(page, folder, changes=()):
    """Runs each `sh` block, and saves each `python` block under the name in its first line. Returns each output."""
    markdown = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for old, new in changes:
        assert markdown.count(old) == 1
        markdown = markdown.replace(old, new)
    blocks = re.findall(r"```(sh|python)\n(.*?)```", markdown, re.DOTALL)
    environment = os.environ | {
        "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}",
        "OMP_NUM_THREADS": "1",
    }
    outputs = []
    for language, text in blocks:
        if language == "python":
            file = folder / text.split()[1]
            file.parent.mkdir(exist_ok=True)
            file.write_text(text)
            continue
        done = subprocess.run(["sh", "-e"], input=text, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == (1 if "# fails" in text else 0), text + done.stdout + done.stderr
        outputs.append(done.stdout + done.stderr)
    return outputs


def test_the_tutorial_goes_from_a_first_bot_to_finding_and_fixing_a_weakness(tmp_path):
    *first_steps, diagnosis, failing_test, proof = follow("tutorial.md", tmp_path)
    assert all(text in "".join(first_steps) for text in ("FAIL", "Now it chose", "Rating", "won "))

    assert re.search(r"Phase +Points a deal\nexchange", diagnosis)
    assert re.search(r"\w+ decision \d+: played [^;]+", diagnosis)[0] == "r1t1m1 decision 134: played give QS 2"
    assert "it breaks a marriage" in failing_test
    assert "mybot is better than oldbot" in proof
    assert "notes: keeping" in proof


def test_the_tuning_recipe_finds_parameters_that_hold_on_fresh_cards(tmp_path):
    (output,) = follow("tuning.md", tmp_path)
    assert "} is better: +" in output


def test_the_learning_example_with_an_eighth_of_its_lessons_beats_bold(tmp_path):
    """In full it beats `counter`, which docs/performance.md records."""
    smaller = [("--rounds 200", "--rounds 25"), ("range(150)", "range(5)"), ("learner counter", "learner bold")]
    training, _self_play = follow("learning.md", tmp_path, smaller)
    assert "learner is better than bold" in training

"""What the organiser's commands write or send is safe with no flag given."""

import csv
import io
import random
import stat
import subprocess

import pytest

from arena.cli.workers import WorkerChoice
from arena.errors import InputError
from arena.text import spreadsheet
from tests.ladder.ladders import new_ladder
from tests.support import ARENA, arena


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_only_their_owner_can_read_the_tokens_and_the_grades(tmp_path):
    ladder = new_ladder(tmp_path / "ladder", sandbox=False)
    subprocess.run(
        ["sh", "-c", 'umask 022; "$@" > tokens.csv', "sh", *ARENA, "ladder", "invite", ladder, "ann"], cwd=tmp_path
    )
    assert "ann" in (tmp_path / "tokens.csv").read_text()
    arena("export", ladder, "--all-bots", "--out", tmp_path / "grades", umask=0o022)
    modes = [mode_of(tmp_path / name) for name in ("tokens.csv", "grades", "grades/grades.csv")]
    assert modes == [0o600, 0o700, 0o600]


@pytest.mark.parametrize("separator", ",;\t|")
def test_no_text_becomes_a_formula_whatever_a_spreadsheet_splits_on(separator):
    rng = random.Random(0)
    texts = ["a;=2+2", *("".join(rng.choices('a;,|\t\n" =+-@', k=6)) for _ in range(2000))]
    sheet = io.StringIO()
    csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerows([1, spreadsheet(text), 2] for text in texts)
    cells = [cell for row in csv.reader(io.StringIO(sheet.getvalue()), delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []
    assert spreadsheet("Kowal-Nowak, Anna; a@b") == "Kowal-Nowak, Anna; a@b"


@pytest.mark.parametrize("address", ["tcp://head.test:8786", "head.test:8786", "ws://head.test:8786", "head.test"])
def test_a_cluster_on_another_machine_needs_tls_or_insecure(address):
    """Choosing workers dials nothing yet."""
    with pytest.raises(InputError, match="--insecure"):
        WorkerChoice(None, address, insecure=False)
    WorkerChoice(None, address, insecure=True)
    WorkerChoice(None, "tls://head.test:8786", insecure=False)

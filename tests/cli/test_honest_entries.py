"""A downloaded folder of honest entries plays as it is, with nothing repaired by hand."""

import json
import shutil

import pytest

from tests.launching.test_packing import write, zipped
from tests.support import arena, export, require

CONTEST = """
seed = "9f2c41d7b08e6a35c1f4907d"
schedule = "balanced"
rounds = 1
sandbox = true
skip_broken = true
[rules]
deal_limit = 2
[clock]
move = "10s"
[[bots]]
path = "entries/*"
"""


def bot(*, on_start="", choice="view.legal[0]"):
    return f"""from arena.sdk import Bot, run
{on_start}
class Entry(Bot):
    def choose(self, view):
        return {choice}
run(Entry)
"""


ENTRIES = {
    "zipped.zip": zipped({"bot.py": bot()}),
    "mac.zip": zipped({"mac/bot.py": bot(), "__MACOSX/mac/._bot.py": b"\0\5\26\7"}),
    "twice.zip": zipped({"bot.py": bot()}),
    "twice/bot.py": bot(),
    "Team Ą_88012_assignsubmission_file/last (3).zip": zipped({"last/player.py": bot()}),
    "wrapped/repository-main/bot.py": bot(),
    "main/main.py": bot(),
    "capital/Bot.py": bot(),
    "windows/bot.py": bot().replace("\n", "\r\n"),
    "windows/bot.toml": 'run = "./go.sh"\r\n',
    "windows/go.sh": "#!/bin/sh\r\nexec python bot.py\r\n",
    "frozen/bot.py": bot(),
    "frozen/requirements.txt": "thousand-arena @ file:///Users/author/thousand\n",
    "pasted/bot.py": bot(),
    "pasted/bot.toml": 'build = "python\xa0-m\xa0py_compile bot.py"\n',
    "user.py": bot(on_start="import getpass; getpass.getuser()"),
    "reserver.py": bot(on_start="import mmap; heap = mmap.mmap(-1, 2**33, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)"),
    "sets.py": bot(choice="min({str(move): move for move in view.legal[:3]}.items(), key=hash)[1]"),
    # These two cannot be told apart, which must cost nobody else.
    "Clash.py": bot(),
    "clash.zip": zipped({"bot.py": bot(choice="view.legal[-1]")}),
}
NAMES = [
    "zipped",
    "mac",
    "twice",
    "wrapped",
    "main",
    "capital",
    "windows",
    "frozen",
    "pasted",
    "user",
    "reserver",
    "sets",
]


@pytest.mark.long
def test_awkward_entries_pass_the_check_play_and_give_one_result_for_one_seed(tmp_path):
    require(shutil.which("bwrap"), "bubblewrap")
    write(tmp_path / "entries", ENTRIES)
    (tmp_path / "contest.toml").write_text(CONTEST)
    for out in ("first", "second"):
        arena("tournament", "run", "contest.toml", "--out", out, cwd=tmp_path)
    ranking = json.loads(arena("ranking", tmp_path / "first", "--format", "json").stdout)
    names = {row["name"] for row in ranking["ranking"]}
    (from_moodle,) = names - set(NAMES)
    assert names > set(NAMES) and "Team" not in from_moodle
    assert not any(row["forfeits"] for row in ranking["ranking"])
    assert [note.partition(" did not play")[0] for note in ranking["notes"]] == ["Clash", "clash (2)"]
    assert export(tmp_path / "first") == export(tmp_path / "second")
    assert (tmp_path / "first" / "bots" / "windows" / "go.sh").read_bytes() == ENTRIES["windows/go.sh"].encode()
    rows = arena("bot", "check", "entries/*", "--sandbox", "--move-time", "10s", cwd=tmp_path).stdout.splitlines()
    assert len([row for row in rows if row.startswith("ok")]) == len(names) + 2

import json

import pytest

from arena.errors import InputError
from arena.settings.flags import Flags
from arena.settings.model import Settings
from arena.settings.resolve import resolve

TWO = '\n[[bots]]\nsample = "greedy"\n[[bots]]\nsample = "bold"\n'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **flags):
        (tmp_path / "cup.toml").write_bytes(text.encode(encoding))
        return resolve(tmp_path / "cup.toml", Flags(**flags))

    return read


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rounds = = 3" + TWO, r"not valid TOML.*line 1"),
        ("name = “Cup”" + TWO, "straight quotes"),
        ("round = 3" + TWO, "unknown key 'round'; did you mean 'rounds'"),
        ("target = 500" + TWO, r"'target' belongs under \[rules\]"),
        (TWO + "rounds = 3", "'rounds' belongs at the top"),
        ("[rules]\nbomb = true" + TWO, r"\[rules\]: unknown key 'bomb'; did you mean 'bombs'"),
        ("[rules]\nbid_step = 7" + TWO, "rules.bid_step: must be 5 or 10, not 7"),
        ("[rules]\nbombs = 2" + TWO, "rules.bombs: expected true or false"),
        ('[rules]\npreset = "clasic"' + TWO, "did you mean 'classic'"),
        ('[clock]\nmove = "fast"' + TWO, 'clock.move: expected a time such as "1s"'),
        ("[clock]\nmove = 0" + TWO, "clock.move: a time must be from 1 ms"),
        ("[clock]\nframe = 5000" + TWO, "clock.frame: expected a whole number from 1 to 1,024"),
        ("rounds = 0" + TWO, "rounds: expected a whole number from 1"),
        ("rounds = true" + TWO, "rounds: expected a whole number"),
        ("seats = 3" + TWO, "3 seats need at least 3 bots, not 2; add bots, or set seats to 2"),
        ("", "at least 2 bots, not 0"),
        (TWO + '[[bots]]\nname = "GREEDY"\nsample = "bold"', "two bots are named 'GREEDY'"),
        (TWO + '[[bots]]\nname = "x"', "number 3: give exactly one of"),
        (TWO + '[[bots]]\nsample = "countr"', "did you mean 'counter'"),
        (TWO + '[[bots]]\npath = "gone.py"', "path: there is no file or folder"),
        (TWO + '[[bots]]\npath = "entries/*"', "finds no .py file or folder"),
        (TWO + '[[bots]]\nname = "\\u001b[31m"\nsample = "bold"', "cannot be a name"),
        ('[bots]\nsample = "bold"', r"start each bot with the line \[\[bots\]\]"),
        pytest.param("#" * 2**20 + TWO, "over the limit of 1 MiB", id="huge"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param(
            "".join(f'[[bots]]\nname = "{n}"\nsample = "bold"\n' for n in range(257)), "at most 256", id="many"
        ),
    ],
)
def test_a_mistake_is_refused_with_the_file_the_key_and_the_fix(read, text, message):
    with pytest.raises(InputError, match=f"(?s)cup.toml: .*{message}"):
        read(text)


def test_a_missing_file_and_another_encoding_are_named(read, tmp_path):
    with pytest.raises(InputError, match=r"gone\.toml: cannot read"):
        resolve(tmp_path / "gone.toml", Flags())
    with pytest.raises(InputError, match="line 1 is not UTF-8"):
        read('name = "Tysiąc"' + TWO, "cp1250")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_works_however_it_was_saved(read, encoding):
    text = 'Name = "Tysiąc Тысяча"\ndeals = "FRESH"\n[Rules]\npreset = "Classic"\nbombs = True\n[clock]\nmove = "250MS"'
    settings = read((text + TWO.replace("greedy", "Greedy")).replace("\n", "\r\n"), encoding)
    assert (settings.name, settings.deals, settings.seats, settings.limits.move) == ("Tysiąc Тысяча", "fresh", 2, 0.25)
    assert settings.rules.describe() == "classic rules (bombs = true)"


def test_flags_override_the_file(read):
    settings = read("rounds = 2\n[rules]\ntarget = 500" + TWO, bots=["a=bold", "b=bold", "c=bold"], rounds=9)
    assert (settings.rounds, settings.seats, settings.rules.target) == (9, 3, 500)


def test_paths_and_commands_start_from_the_files_folder(read, tmp_path):
    (tmp_path / "my entries" / "Żubr").mkdir(parents=True)
    (tmp_path / "my entries" / "ёж.py").touch()
    settings = read('[[bots]]\npath = "my entries/*"\n[[bots]]\ncommand = "python \'my entries/ёж.py\'"\nname = "c"')
    assert [(bot.name, bot.kind) for bot in settings.bots] == [("Żubr", "folder"), ("ёж", "file"), ("c", "command")]
    assert settings.bots[2].location == str(tmp_path)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"move_time": "x"}, "--move-time: expected a time"),
        ({"rules": "clasic"}, "--rules: .*'classic'"),
        ({"switches": ["barel=880"]}, "--rule: there is no switch 'barel'; did you mean 'barrel'"),
        ({"switches": ["bolts"]}, "--rule: expected KEY=VALUE"),
        ({"switches": ["bolts=3"]}, "--rule bolts: expected true or false"),
        ({"switches": ["lock=-800"]}, "--rule lock: expected a whole number from 0 to 100,000"),
        ({"switches": ["bid_step=7"]}, "--rule bid_step: must be 5 or 10"),
        ({"switches": ["lock=800", "LOCK=900"]}, "--rule lock: it is given twice"),
    ],
)
def test_a_wrong_flag_is_named_and_the_file_is_not_blamed(read, flags, message):
    with pytest.raises(InputError, match=f"^{message}"):
        read(TWO, **flags)


def test_a_switch_on_the_command_line_goes_over_the_files_rules(read):
    settings = read(
        '[rules]\npreset = "polish"\nlock = 700\ntarget = 900' + TWO, switches=["Lock = 0", "reset-555=yes"]
    )
    assert settings.rules.describe() == "polish rules (target = 900, lock = 0, reset_555 = true)"


def test_a_wrong_key_is_refused_even_if_a_flag_overrides_it(read):
    with pytest.raises(InputError, match=r"cup\.toml: rounds: expected"):
        read("rounds = 0" + TWO, rounds=3)


def test_settings_are_stored_without_the_seed_and_read_back_the_same(read):
    settings = read('seed = "hush"\nsandbox = true\nmemory = "1GB"\n[rules]\ntarget = 500\n[clock]\nmove = 2' + TWO)
    stored = json.dumps(settings.to_json())
    assert "hush" not in stored + repr(settings)
    assert dict(Settings.from_json(json.loads(stored), seed="hush")) == dict(settings)


@pytest.mark.parametrize(
    ("top", "flags", "deals"),
    [
        ("", {}, "duplicate"),
        ("sandbox = true", {}, "fresh"),
        ("", {"sandbox": True}, "fresh"),
        ("sandbox = true", {"sandbox": False}, "duplicate"),
        ('sandbox = true\ndeals = "duplicate"', {}, "duplicate"),
    ],
)
def test_a_sandboxed_tournament_deals_fresh_cards_unless_told_otherwise(read, top, flags, deals):
    assert read(top + TWO, **flags).deals == deals

"""Bots as they come from their authors' machines."""

import shutil
import subprocess
import zipfile
from importlib.metadata import version

import pytest

from arena.build.prepare import allowances, needs_build, prepare
from arena.build.requirements import read_requirements
from arena.build.steps import BuildError
from arena.errors import InputError
from arena.intake.snapshot import content_hash
from arena.intake.source import parse_one_bot
from arena.sandbox.sandbox import Sandbox
from tests.support import require, write_files

BOT = "import arena.sdk\nprint('ready')\n"
START = 'run = "./start.sh"\r\n'
AWKWARD = {
    "CRLF": {"bot.toml": START, "start.sh": "#!/bin/sh\r\nexec python bot.py\r\n"},
    "byte order mark": {"bot.toml": START, "start.sh": "\ufeff#!/bin/bash\n[[ a ]] && python bot.py"},
    "lib/inner": {"bot.toml": START, "start.sh": "lib/inner\r\n", "lib/inner": "#!/bin/sh\r\npython bot.py\r\n"},
    "run bit of make": {"bot.toml": 'build = "sh make"\nrun = "python b.py"', "make": "cp bot.py b.py\r\n"},
    "#! line of bot.py": {"bot.toml": 'run = "./bot.py"', "bot.py": f"#!/home/ola/venv/bin/python3 -u\n{BOT}"},
    "#! line of a.py": {"bot.toml": 'run = "./a.py"', "a.py": f"#!C:\\Program Files\\Python\\python.exe\r\n{BOT}"},
    "#! line of b.py": {"bot.toml": 'run = "./b.py"', "b.py": f"#!/usr/bin/python3\n{BOT}"},
    "#! line of start.sh": {"bot.toml": START, "start.sh": "#!/opt/elsewhere/bin/bash\npython bot.py"},
    "spaces in bot.toml": {"bot.toml": 'build = "cp\xa0bot.py\u202fb.py"\nrun = "\u200bpython\xa0b.py"'},
    "spaces in start.sh": {"bot.toml": START, "start.sh": "#!/bin/sh\n# Ola's\npython\xa0bot.py # it's"},
    "in place of .venv": {"bot.toml": 'run = ".venv/bin/python bot.py"'},
    "in place of ./bot.py": {"bot.toml": 'run = "./bot.py"'},
}


def bot_with(tmp_path, files):
    return parse_one_bot(str(write_files(tmp_path / "mine", {"bot.py": BOT} | files)))


def output_of(program):
    as_launched = ["/bin/sh", "-c", 'exec "$@"', "sh", *program.full_command()]
    return subprocess.check_output(as_launched, cwd=program.directory, env=program.environment(), text=True)


@pytest.mark.parametrize("allowance", AWKWARD)
def test_a_script_is_repaired_in_the_working_copy_only(tmp_path, allowance):
    source = bot_with(tmp_path, AWKWARD[allowance])
    handed_in = content_hash(tmp_path / "mine")
    assert output_of(prepare(source, tmp_path / "workshop")) == "ready\n"
    assert content_hash(tmp_path / "mine") == handed_in
    assert allowance in "\n".join(allowances(source, sandboxed=False))


def test_a_bot_that_cannot_start_in_place_runs_in_a_copy(tmp_path):
    source = bot_with(tmp_path, AWKWARD["CRLF"])
    assert output_of(prepare(source)) == "ready\n"
    assert b"\r" in (tmp_path / "mine" / "start.sh").read_bytes()


def test_quoted_text_reaches_the_shell_unchanged(tmp_path):
    source = bot_with(tmp_path, {"bot.toml": 'build = "echo\xa0\'a\xa0b\' > said"\nrun = "cat said"'})
    assert output_of(prepare(source, tmp_path / "workshop")) == "a\xa0b\n"


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "[tool.ruff]\nline-length = 100"},
        {"pyproject.toml": "[tool.ruff\n"},
        {"pyproject.toml": '[project]\nname = "mine"\ndependencies = []'},
        {"requirements.txt": "# none yet\r\n\r\n"},
        {"requirements.txt": f"grpcio=={version('grpcio')}\nprotobuf=={version('protobuf')}\nnumpy\n"},
        {".idea/misc.xml": "<a/>\r\n", "notes.txt": "a\r\n", "lib.rs": "#![allow(unused)]\r\n"},
        {"bot.py": f"#!/usr/bin/env python3\r\n{BOT}"},
    ],
)
def test_other_files_change_nothing(tmp_path, files):
    source = bot_with(tmp_path, files)
    program = prepare(source, tmp_path / "workshop")
    assert (program.directory, program.has_own_environment) == (source.location, False)
    assert not needs_build(source)
    assert allowances(source, sandboxed=False) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "line",
    [
        "thousand-arena @ file:///home/ola/arena",
        "Thousand_Arena[search]==0.0.1",
        "thousand-arena @ git+https://example.org/club/cards.git@abc",
        "-e git+ssh://git@example.org/club/cards.git@abc#egg=thousand_arena",
        "git+https://example.org/club/arena.git@main",
        "# Editable install with no version control (thousand-arena==0.1.0)\r\n-e c:\\users\\ola\\cards",
        "-e ../arena",
        "/home/ola/thousand_arena-0.1.0-py3-none-any.whl",
        "pywin32==306",
    ],
)
def test_a_freeze_loses_only_what_belongs_to_its_machine(tmp_path, line, encoding):
    (tmp_path / "requirements.txt").write_text(f"arena-tools==1\r\n{line}\r\n-r more.txt\r\n", encoding=encoding)
    (tmp_path / "more.txt").write_text("arena\nlucky @ file:///conda/lucky_1/work  # from conda")
    requirements = read_requirements(tmp_path)
    assert requirements.lists == {"requirements.txt": ["arena-tools==1", "-r more.txt"], "more.txt": ["lucky"]}
    assert len(requirements.allowances) == 3


@pytest.mark.parametrize("line", ["protobuf==3.20.3", "protobuf<4", "Protobuf~=4.25", "protobuf>=3,<5.29"])
def test_a_protobuf_that_is_too_old_is_named(tmp_path, line):
    with pytest.raises(InputError, match=f"SDK cannot run with the requirement {line}"):
        prepare(bot_with(tmp_path, {"requirements.txt": line}), tmp_path / "workshop")


@pytest.mark.parametrize("line", ["protobuf==5.29.0", "protobuf<6", "protobuf~=5.26", "protobuf==5.*"])
def test_another_protobuf_is_installed(tmp_path, line):
    (tmp_path / "requirements.txt").write_text(line)
    assert read_requirements(tmp_path).lines == [line]


@pytest.mark.long
@pytest.mark.parametrize("sandbox", [None, Sandbox()])
def test_a_package_that_breaks_the_sdk_is_named(tmp_path, sandbox):
    require(not sandbox or shutil.which("bwrap"), "bubblewrap")
    source = bot_with(tmp_path, {"requirements.txt": "-e /home/ola/arena\n./grpcio-1-py3-none-any.whl"})
    with zipfile.ZipFile(tmp_path / "mine" / "grpcio-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("grpc.py", "raise ImportError('too old')")
        wheel.writestr("grpcio-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: grpcio\nVersion: 1\n")
        wheel.writestr("grpcio-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("grpcio-1.dist-info/RECORD", "")
    with pytest.raises(BuildError, match="SDK cannot run with grpcio==1,"):
        prepare(source, tmp_path / "workshop", sandbox)


def test_a_requirement_beside_the_bots_folder_is_found_from_pips_copy(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot" / "requirements.txt").write_text("../lib\n-e ../tools\n./own\n")
    anchored = read_requirements(tmp_path / "bot").anchored_at(tmp_path / "bot")
    assert anchored.lines == [f"{tmp_path}/lib", f"-e {tmp_path}/tools", "./own"]

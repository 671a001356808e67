"""What an honest program finds in the sandbox."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena.build.steps import run_step
from arena.errors import InputError
from arena.process.process import Process
from arena.process.program import Program
from arena.sandbox.identity import let_read
from arena.sandbox.sandbox import Sandbox
from arena.settings.flags import Flags
from arena.settings.model import Settings
from arena.settings.resolve import resolve
from tests.support import ROOT, arena, require, tournament_file

SAMPLES = {"greedy": "greedy", "bold": "bold"}


@pytest.fixture
def folder(tmp_path):
    require(shutil.which("bwrap"), "bubblewrap")
    (tmp_path / "bot").mkdir()
    return tmp_path / "bot"


def playing(folder, *command, **settings):
    process = Process(Program(command, str(folder), sandbox=Sandbox(**settings)), {})
    process.wait(60)
    process.kill()
    return process.read_output()


def building(folder, script, **settings):
    program = Program(("true",), str(folder), sandbox=Sandbox(**settings))
    run_step(program.build_step(("sh", "-c", f"({script}) > said 2>&1; true"), writes_to=str(folder)), "the build")
    let_read(folder)  # as `prepare` does
    return (folder / "said").read_text()


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("getpass.getuser()", "bot"),
        ("[(user.pw_name, user.pw_dir) for user in pwd.getpwall()]", "[('bot', '/tmp'), ('nobody', '/')]"),
        ("pwd.getpwuid(os.getuid()).pw_name, grp.getgrgid(os.getgid()).gr_name", "bot bot"),
        ("socket.gethostname(), socket.gethostbyname(socket.gethostname())", "sandbox 127.0.1.1"),
        ("socket.gethostbyname('localhost')", "127.0.0.1"),
        ("os.path.exists('/sys/devices/system/cpu/possible'), os.listdir('/sys')", "True ['devices']"),
        ("os.access('/etc/passwd', os.W_OK)", "False"),
    ],
)
def test_a_program_finds_a_user_and_a_machine_that_are_not_the_organisers(folder, expression, expected):
    assert (
        playing(folder, "python", "-c", f"import getpass, grp, os, pwd, socket; print({expression})") == f"{expected}\n"
    )


def test_python_may_be_a_chain_of_links_through_folders_that_stay_unseen(folder, tmp_path):
    for name in ("real-bin", "other"):
        (tmp_path / name).mkdir()
    (tmp_path / "bin").symlink_to("real-bin")
    (tmp_path / "other" / "python").symlink_to(Path(sys.executable).resolve())
    (tmp_path / "bin" / "python").symlink_to("../other/python")
    (tmp_path / "bin" / "diary").write_text("private")
    subprocess.run([tmp_path / "bin" / "python", "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    inside = f"import os, sys; print(sys.prefix, os.listdir('{tmp_path}/bin'))"
    launch = (
        "from tests.launching.test_ordinary_machine import playing\n"
        f"print(playing({str(folder)!r}, 'python', '-c', {inside!r}), end='')"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    said = subprocess.check_output([tmp_path / "venv/bin/python", "-c", launch], env=environment, text=True)
    assert said == f"{tmp_path}/venv ['python']\n"


def test_a_toolchain_is_shown_read_only_and_results_in_it_stay_hidden_by_any_name(folder, tmp_path):
    (tmp_path / "zig-1" / "out").mkdir(parents=True)
    (tmp_path / "zig-1" / "out" / "seed").write_text("secret")
    (tmp_path / "zig-1" / "zig").write_text("compiler\n")
    (tmp_path / "zig").symlink_to("zig-1")
    (tmp_path / "results").symlink_to("zig-1/out")
    script = f"cd {tmp_path}; (cat zig/zig zig/out/seed zig-1/out/seed; touch zig/new || echo refused) 2>/dev/null"
    settings = {"toolchains": (str(tmp_path / "zig"),), "hidden": (str(tmp_path / "results"),)}
    assert playing(folder, "sh", "-c", script, **settings) == "compiler\nrefused\n"


def test_the_keys_reach_the_sandbox_and_paths_start_from_the_file(tmp_path):
    (tmp_path / "zig").mkdir()
    keys = 'sandbox = true\ntoolchains = ["zig"]\nbuild_network = false\nbuild_space = "10GB"'
    settings = resolve(tournament_file(tmp_path, SAMPLES, keys), Flags())
    sandbox = Settings.from_json(settings.to_json(), seed="1").make_sandbox()
    assert sandbox.toolchains == (str(tmp_path / "zig"),)
    assert (sandbox.build_network, sandbox.build_space_mb) == (False, 10240)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ('["zag"]', "toolchains: there is no folder .*/zag"),
        ('"~"', "toolchains: .* would show your own files"),
        ('["/"]', "toolchains: / would show your own files"),
        ("[true]", "toolchains: expected text"),
    ],
)
def test_a_wrong_toolchain_is_refused_by_name(tmp_path, written, message):
    with pytest.raises(InputError, match=message):
        resolve(tournament_file(tmp_path, SAMPLES, f"toolchains = {written}"), Flags())


MAVEN_SETTINGS = """<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0"><!-- hunter2 -->
<servers><server><id>m</id><password>hunter2</password></server></servers>
<mirrors><mirror><id>m</id><url>https://me:hunter2@maven.test/all</url><mirrorOf>*</mirrorOf></mirror></mirrors>
<proxies><proxy><host>proxy.test</host><password>hunter2</password></proxy></proxies>
<profiles><profile><id>p</id><properties><gpg.passphrase>hunter2</gpg.passphrase></properties></profile></profiles>
</settings>"""
CARGO_SETTINGS = """source.crates-io.replace-with = "ours"
[registries.ours]
index = "sparse+https://me:hunter2@crates.test/"
token = "hunter2"
"""


def test_only_a_build_learns_of_the_registries_and_never_their_passwords(folder, tmp_path, monkeypatch):
    files = {
        "home/.m2/settings.xml": MAVEN_SETTINGS,
        "home/.cargo/config.toml": CARGO_SETTINGS,
        "home/.cargo/credentials.toml": 'registry.token = "hunter2"',
        "maven/conf/settings.xml": MAVEN_SETTINGS.replace("maven.test", "shared.test"),
        "maven/bin/mvn": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "maven/bin/mvn").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/maven/bin:{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("CARGO_HOME", raising=False)
    monkeypatch.setenv("CARGO_REGISTRIES_OURS_TOKEN", "hunter2")
    monkeypatch.setenv("PIP_INDEX_URL", "https://me:hunter2@python.test/simple")
    script = f"env; cat ~/.m2/* ~/.cargo/* {tmp_path}/home/.cargo/* {tmp_path}/maven/conf/*"
    shown = (str(tmp_path / "home/.cargo"),)

    built = building(folder, script, toolchains=shown)
    for address in ("//maven.test/all", "//shared.test/all", "//crates.test/", "//python.test/simple"):
        assert address in built
    assert "hunter2" not in built
    played = playing(folder, "sh", "-c", script, toolchains=shown)
    assert "<settings/>" in played and "hunter2" not in played and ".test" not in played


@pytest.mark.long
def test_rust_builds_and_java_runs_with_a_heap_larger_than_the_cap(folder):
    require(shutil.which("cargo") and shutil.which("javac") and shutil.which("mvn"), "Rust, a JDK or Maven")
    main = 'public static void main(String[] words) { System.out.println(System.getProperty("user.home")); }'
    (folder / "Home.java").write_text(f"class Home {{ {main} }}")
    script = "javac Home.java; mvn --version; cargo new -q --vcs none hello && cd hello && cargo run -q --offline"
    built = building(folder, script, build_network=False)
    assert "Apache Maven" in built and "Hello, world!" in built
    assert playing(folder, "java", "-Xms1g", "-Xmx4g", "Home", memory_mb=256) == "/tmp\n"


FILL = "import ctypes, mmap, os, threading, time\ndef fill(megabytes): return bytearray(b'x') * (megabytes << 20)\n"
FORK_FOUR = "held = fill(60); child = os.fork() == 0; child |= os.fork() == 0\n"


@pytest.mark.parametrize(
    "script",
    [
        "room = mmap.mmap(-1, 4 << 30, mmap.MAP_PRIVATE); room[0] = 1",
        FORK_FOUR,
    ],
    ids=["reserved", "shared by four"],
)
def test_memory_that_is_not_really_used_does_not_count(folder, script):
    assert "alive" in playing(folder, "python", "-c", f"{FILL}{script}\ntime.sleep(1); print('alive')", memory_mb=128)


@pytest.mark.parametrize(
    "script",
    [
        "held = fill(200)",
        FORK_FOUR + "time.sleep(0.5); held[::4096] = bytes(60 * 256)",
        "threading.Thread(target=lambda: (time.sleep(0.1), fill(200), time.sleep(30))).start()\n"
        "ctypes.CDLL(None).pthread_exit(None)",
    ],
    ids=["plainly", "by writing to shared pages", "after the first thread has ended"],
)
def test_a_bot_that_really_uses_too_much_is_killed_and_named(folder, script):
    said = playing(folder, "python", "-c", f"{FILL}{script}\ntime.sleep(30)", memory_mb=128)
    assert "killed for using over 128 MB" in said


def test_check_takes_the_sandbox_from_a_tournament_file(folder, tmp_path):
    (tmp_path / "zig").mkdir()
    (tmp_path / "zig" / "library").write_text("")
    greedy = (ROOT / "sample_bots" / "greedy" / "bot.py").read_text()
    (folder / "bot.py").write_text(
        f"import os\nassert os.environ['USER'] == 'bot'\nopen('{tmp_path}/zig/library')\n{greedy}"
    )
    file = tournament_file(tmp_path, {"all": 'path = "entries/*"'}, 'sandbox = true\ntoolchains = ["zig"]')
    arena("bot", "check", folder, "--tournament", file)

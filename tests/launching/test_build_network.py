"""What a sandboxed build can reach. Every server here is a mock on loopback, and no other address is dialled."""

import contextlib
import http.server
import shutil
import socket
import threading
from ipaddress import ip_address, ip_network

import pytest

from arena.build.steps import BuildError, run_step
from arena.process.program import Program
from arena.sandbox import dialling
from arena.sandbox.addresses import is_outside, own_networks
from arena.sandbox.network_filter import MOST_SERVERS
from arena.sandbox.registries import FILTER, Server, read_registries
from arena.sandbox.sandbox import Sandbox
from tests.support import ROOT, arena, require, write_files

PUBLIC = "93.184.216.34"  # never dialled: the fixture `internet` leads it to a mock
FETCH = """
import socket, sys, urllib.request as web
for url in sys.argv[1:]:
    try:
        print(web.urlopen(url, timeout=20).read().decode())
    except OSError as error:
        print("failed:", error)
"""


class Mock(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        _, is_redirect, target = self.path.partition("/go-to/")
        self.send_response(302 if is_redirect else 200)
        self.send_header("Location", target)
        self.end_headers()
        self.wfile.write(f"hello from {self.server.title}".encode())

    def do_CONNECT(self):
        self.server.asked.append(self.path)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"through the tunnel")

    def log_message(self, *_words):
        pass


@pytest.fixture
def mock():
    with contextlib.ExitStack() as stack:

        def start(title):
            server = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Mock))
            server.title, server.asked = title, []
            server.url = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start


@pytest.fixture(autouse=True)
def no_settings(monkeypatch, tmp_path):
    require(shutil.which("bwrap"), "bubblewrap")
    for name in ("http_proxy", "https_proxy", "no_proxy", "pip_index_url", "cargo_home"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def internet(monkeypatch, mock):
    """Names resolve as the test says, and the one public address leads to a mock."""
    site = mock("the internet")
    site.names = {"packages.test": [PUBLIC], "example.org": [PUBLIC]}
    connect = socket.create_connection
    look_up = socket.getaddrinfo

    def getaddrinfo(host, port, *arguments, **options):
        if host == "127.0.0.1":
            return look_up(host, port, *arguments, **options)
        if host not in site.names:
            raise socket.gaierror(socket.EAI_NONAME, "no such name")
        return [(0, 0, 0, "", (address, port)) for address in site.names[host]]

    def create_connection(address, timeout):
        assert address[0] in (PUBLIC, "127.0.0.1")
        return connect(site.server_address if address[0] == PUBLIC else address, timeout)

    monkeypatch.setattr(dialling.socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(dialling.socket, "create_connection", create_connection)
    return site


@pytest.fixture
def build(tmp_path):
    def run(*arguments, script=FETCH, **settings):
        """What the script printed, and the build's log."""
        folder = write_files(tmp_path / "bot", {"script.py": script})
        program = Program(("true",), str(folder), sandbox=Sandbox(**settings))
        command = ("sh", "-c", 'python script.py "$@" > said', "sh", *arguments)
        log = run_step(program.build_step(command, writes_to=str(folder)), "the build")
        return (folder / "said").read_text().splitlines(), log

    return run


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "198.18.0.1"),
        *("169.254.169.254", "168.63.129.16", "192.0.0.192", "224.0.0.1", "255.255.255.255", "150.254.1.77"),
        *("::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff02::1", "::127.0.0.1", "2a00:1450:1::5"),
        *("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:7f00:1::", "::ffff:150.254.1.77"),
    ],
)
def test_this_machine_and_its_networks_are_not_outside(address):
    assert not is_outside(ip_address(address), [ip_network("150.254.0.0/16"), ip_network("2a00:1450:1::/64")])


@pytest.mark.parametrize("address", [PUBLIC, "2606:4700::1111", "64:ff9b::5db8:d822", "203.0.113.7"])
def test_the_internet_is_outside(address):
    assert is_outside(ip_address(address), [ip_network("150.254.0.0/16")])


def test_the_machines_own_networks_are_found():
    assert ip_network("127.0.0.0/8") in own_networks()


def test_a_build_reaches_a_public_server_and_its_log_says_so(build, internet):
    said, log = build("http://packages.test/simple?page=1")
    assert (said, internet.asked) == (["hello from the internet"], ["/simple?page=1"])
    assert log == ["the build asked for packages.test:80: reached"]


def test_a_build_reaches_nothing_here_by_address_name_redirect_or_port(build, internet, mock):
    private = mock("a private server")
    internet.names |= {"inward.test": ["127.0.0.1"], "both.test": [PUBLIC, "127.0.0.1"]}
    urls = [private.url, "http://127.0.0.1/", "https://inward.test/", "http://both.test/", "http://packages.test:22/"]
    said, log = build(
        *urls, f"http://packages.test/go-to/{private.url}", "http://packages.test/go-to/http://inward.test"
    )
    assert len(said) == 7 and all(line.startswith("failed") and "403" in line for line in said)
    assert private.asked == []
    assert "the build asked for inward.test:443: refused, since it is not a public address" in log


@pytest.mark.parametrize("build_network", [True, False])
def test_a_build_has_no_way_past_the_filter(build, mock, build_network):
    script = f"import socket; print(socket.socket().connect_ex({mock('a private server').server_address}) != 0)"
    assert build(script=script, build_network=build_network) == (["True"], [])


def test_the_organisers_mirror_is_reached_with_or_without_the_proxy_but_only_if_builds_have_the_network(
    build, mock, monkeypatch
):
    mirror, private = mock("the mirror"), mock("a private server")
    monkeypatch.setenv("PIP_INDEX_URL", f"{mirror.url}/simple")
    said, _ = build(mirror.url, f"{mirror.url}/go-to/{private.url}")
    assert said[0] == "hello from the mirror" and "403" in said[1] and private.asked == []
    as_go_does = "import os; os.environ['no_proxy'] = '*'" + FETCH
    assert build(mirror.url, script=as_go_does)[0] == ["hello from the mirror"]
    assert build(mirror.url, build_network=False)[0][0].startswith("failed")


def test_the_organisers_proxy_carries_what_is_allowed_and_nothing_else(build, internet, mock, monkeypatch):
    proxy = mock("the proxy")
    monkeypatch.setenv("https_proxy", proxy.url.replace("//", "//me:hunter2@"))
    internet.names["inward.test"] = ["10.0.0.1"]
    tunnel = f"""
line = socket.create_connection({tuple(FILTER)})
line.sendall(b"CONNECT packages.test:443 HTTP/1.1\\r\\n\\r\\n")
print(line.makefile().readlines()[-1])
"""
    urls = ["http://unknown.test/a", "http://inward.test/", "http://intranet/", "http://10.0.0.1./", proxy.url]
    said, _ = build(*urls, script=FETCH + tunnel)
    assert (said[0], said[-1]) == ("hello from the proxy", "through the tunnel")
    assert proxy.asked == ["http://unknown.test:80/a", "packages.test:443"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".cargo/config.toml", 'http.proxy = "gate.test:3128"'),
        (
            ".m2/settings.xml",
            "<settings><proxies><proxy><host>gate.test</host><port>3128</port></proxy></proxies></settings>",
        ),
    ],
)
def test_a_proxy_that_only_one_tool_names_is_used_and_is_no_mirror(tmp_path, path, text):
    write_files(tmp_path, {path: text})
    registries = read_registries()
    assert registries.proxy == Server("gate.test", 3128)
    assert registries.proxy not in registries.mirrors
    assert not any(b"gate.test" in contents for contents in registries.files.values())


def test_mavens_way_of_blocking_a_repository_opens_nothing(tmp_path):
    blocker = "<mirror><url>http://0.0.0.0/</url><blocked>true</blocked></mirror>"
    write_files(tmp_path, {".m2/settings.xml": f"<settings><mirrors>{blocker}</mirrors></settings>"})
    assert Server("0.0.0.0", 80) not in read_registries().mirrors


def test_garbage_and_endless_names_are_refused_and_the_log_stays_short(build, internet):
    garbage = f"""
for request in (b"GET / HTTP/1.1", b"CONNECT \\x1b[2J:443 HTTP/1.1", b"CONNECT [:443 HTTP/1.1", b"\\xff"):
    line = socket.create_connection({tuple(FILTER)})
    line.sendall(request + b"\\r\\n\\r\\n")
    print(line.makefile().readline().strip())
"""
    said, log = build(*(f"http://{number}.test/" for number in range(MOST_SERVERS + 20)), script=FETCH + garbage)
    assert all("403" in line for line in said) and len(said) == MOST_SERVERS + 24
    assert len(log) == MOST_SERVERS


def test_a_mirror_that_is_down_is_not_taken_for_the_bots_fault(build, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("PIP_INDEX_URL", url)
        with pytest.raises(BuildError, match="not reached") as down:
            build(url, script=f"{FETCH}sys.exit(1)")
    with pytest.raises(BuildError) as own_fault:
        build(script="raise SystemExit(1)")
    assert (down.value.network_was_down, own_fault.value.network_was_down) == (True, False)


def test_an_entrants_own_dead_server_is_its_own_fault_but_a_dead_name_server_is_not(build, internet):
    with pytest.raises(BuildError) as own_fault:
        build("http://gone.test/", script=f"{FETCH}sys.exit(1)")
    internet.names.clear()
    with pytest.raises(BuildError) as down:
        build("http://packages.test/", script=f"{FETCH}sys.exit(1)")
    assert (own_fault.value.network_was_down, down.value.network_was_down) == (False, True)


def test_a_list_of_hosts_without_a_proxy_is_no_proxy(monkeypatch):
    monkeypatch.setenv("NPM_CONFIG_NO_PROXY", "localhost")
    assert read_registries().proxy is None


@pytest.mark.long
def test_a_final_plays_the_build_that_the_ladder_checked_or_names_the_rebuild(tmp_path, mock, monkeypatch):
    mirror = mock("the mirror")
    monkeypatch.setenv("PIP_INDEX_URL", mirror.url)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    files = {
        "fetch.py": FETCH,
        "bot.py": "print(open('fetched').read())\n" + (ROOT / "sample_bots/greedy/bot.py").read_text(),
        "bot.toml": f'build = "python fetch.py {mirror.url} > fetched"\nrun = "python bot.py"',
    }
    write_files(tmp_path / "ann", files)
    arena("ladder", "create", "league", "--sandbox", "--seats", 2, "--rule", "deal_limit=2", cwd=tmp_path)
    arena("ladder", "add", "league", "ann", "bold", cwd=tmp_path)
    mirror.title = "after the deadline"

    def final(name):
        done = arena("tournament", "run", "--from", "league", "--rounds", 1, "--out", name, cwd=tmp_path)
        return done.stderr, (tmp_path / name / "logs" / "ann.log").read_text()

    said, log = final("first")
    assert "Warning" not in said and "hello from the mirror" in log
    assert f"[arena] the build asked for 127.0.0.1:{mirror.server_port}: reached" in log
    shutil.rmtree(tmp_path / "cache")
    for name in ("second", "third"):
        said, log = final(name)
        assert "ann does not play the build that the ladder checked" in said and "after the deadline" in log

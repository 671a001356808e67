import http.client
import json
import re
from contextlib import closing
from urllib.parse import urljoin, urlsplit

import pytest

from arena.errors import InputError
from arena.web.guards import PublicHost
from arena.web.proxying import tidy_root_path
from tests.support import arena, fetch, serving
from tests.web.test_play import TABLE

COOKIE = f"arena_guest={'a' * 32}"


@pytest.fixture(scope="module")
def address(demo):
    allowed = ["--allow-host", "Cup.test", "--allow-host", "fixed.test:8443"]
    with serving(demo.parent, "--root-path", "games/thousand/", *allowed) as address:
        yield address


def ask(address, method, path, **headers):
    """The status, the headers and the body, with no redirect followed."""
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def links_on(url):
    _, text = fetch(url)
    return {urljoin(url, link) for link in re.findall(r'(?:href|src|action)="([^"#]+)', text)}


def test_every_link_stays_under_the_root_path_and_leads_somewhere(address, demo):
    root = f"{address}/games/thousand/"
    cup = f"t/{demo.name}"
    pages = ["", "play/", "play/gone", "no/such/page/at/all", "static/gone.css", f"{cup}/", f"{cup}/bot-1.html"]
    links = set().union(*(links_on(root + page) for page in [*pages, f"{cup}/match-r1t1m1.html"]))
    assert {root, f"{root}play/", f"{root}static/site.css", f"{root}{cup}/matches.html"} <= links
    assert [link for link in links if not link.startswith(root) or fetch(link)[0] != 200] == []


def test_a_proxy_may_cut_the_root_path_off(address):
    for path in ("/play/", "/static/site.css"):
        assert fetch(address + path) == fetch(f"{address}/games/thousand{path}")
    assert fetch(f"{address}/games/thousandplay/")[0] == 404


@pytest.mark.parametrize(
    ("path", "location"),
    [
        ("/games/thousand", "/games/thousand/"),
        ("/games/thousand/play?a=1", "/games/thousand/play/?a=1"),
        ("/t/my%20cup", "/games/thousand/t/my%20cup/"),
    ],
)
def test_a_missing_slash_is_added_without_naming_a_host(address, path, location):
    status, headers, _ = ask(address, "GET", path, Host="cup.test")
    assert (status, headers["Location"]) == (307, location)


@pytest.mark.parametrize(
    ("host", "origin", "accepted"),
    [
        ("cup.test:8443", "https://cup.test:8443", True),
        ("cup.test", "https://cup.test:8443", True),  # nginx's $host has no port
        ("127.0.0.1:8000", "https://cup.test:8443", True),  # nginx's default
        ("fixed.test:8443", "https://fixed.test:8443", True),
        ("fixed.test", "https://fixed.test:8443", True),
        ("fixed.test", "https://fixed.test:9000", False),
        ("127.0.0.1:8000", "https://fixed.test", False),
        ("cup.test:8443", "https://cup.test:9000", False),
        ("cup.test", "https://other.test", False),
        ("cup.test", "null", False),
        ("other.test", "https://other.test", False),
    ],
)
def test_a_proxy_on_another_port_is_accepted_and_another_origin_is_not(address, host, origin, accepted):
    status, _, _ = ask(address, "GET", "/static/icon.svg", Host=host, Origin=origin)
    assert status == (200 if accepted else 403)


def test_head_gets_the_status_and_headers_of_get(address, demo):
    for path in ("/", f"/t/{demo.name}/", "/play/", "/static/site.css", "/nowhere"):
        status, headers, body = ask(address, "GET", path)
        head_status, head_headers, _ = ask(address, "HEAD", path)
        assert (head_status, head_headers["Content-Type"]) == (status, headers["Content-Type"])
        assert int(head_headers["Content-Length"]) == len(body)


def test_head_of_an_event_stream_does_not_hold_it_open(address):
    headers = {"Cookie": COOKIE, "Content-Type": "application/json"}
    table = json.loads(fetch(f"{address}/play/tables", json.dumps(TABLE).encode(), **headers)[1])["id"]
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        for _ in range(50):  # more than a table may have at once
            connection.request("HEAD", f"/play/{table}/events", headers=headers)
            response = connection.getresponse()
            assert (response.status, response.read()) == (200, b"")


def test_without_play_there_are_results_but_no_tables_and_no_link_to_them(demo):
    with serving(demo.parent, "--no-play") as address:
        for page in ("", f"t/{demo.name}/", f"t/{demo.name}/match-r1t1m1.html", "nowhere"):
            links = links_on(f"{address}/{page}")
            assert f"{address}/static/site.css" in links
            assert not any("/play/" in link for link in links)
        assert fetch(f"{address}/play/")[0] == 404
        assert fetch(f"{address}/play/tables", json.dumps(TABLE).encode(), Cookie=COOKIE)[0] == 404
    assert "leave one out" in arena("serve", "--no-play", "--bot", "bold", status=2).stderr


def test_a_root_path_and_a_host_are_read_as_people_type_them():
    assert [tidy_root_path(text) for text in ("", "/", "cup", "/a/b/")] == ["", "", "/cup", "/a/b"]
    assert PublicHost.parse("https://Cup.test:8443/thousand/") == PublicHost("cup.test", 8443)
    assert PublicHost.parse("::1") == PublicHost.parse("[::1]") == PublicHost("::1", None)
    for text in ("https://cup.test/a", "/a b", "/a/../b", "/a?b"):
        with pytest.raises(InputError, match="--root-path"):
            tidy_root_path(text)
    for text in ("", "cup.test:https"):
        with pytest.raises(InputError, match="--allow-host"):
            PublicHost.parse(text)

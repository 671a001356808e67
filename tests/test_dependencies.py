"""What we count on our dependencies for, and some of their versions get wrong."""

import contextlib
import http.client
import json
import socket

import pytest

from arena.web.server import _listen
from tests.support import arena, fetch, serving, wait_for

pytestmark = pytest.mark.floors
TABLE = {"name": "Ola", "seats": 2, "preset": "online", "target": 500, "bombs": True, "move_time": 60, "bots": []}


def test_a_missing_argument_is_named():
    assert "Missing argument" in arena("bot", "new", status=2).stderr


def test_help_is_shown():
    assert "--rounds" in arena("tournament", "run", "--help").stdout


@pytest.fixture(scope="module")
def site(demo):
    with serving(demo.parent) as address:
        yield address


def test_the_site_shows_a_ranking(site, demo):
    assert demo.name in fetch(site)[1]
    status, page = fetch(f"{site}/t/{demo.name}/")
    assert status == 200
    assert "counter" in page


def test_a_closed_event_stream_frees_its_place(site):
    headers = {"Cookie": f"arena_guest={'a' * 32}", "Content-Type": "application/json"}
    _, created = fetch(f"{site}/play/tables", json.dumps(TABLE).encode(), **headers)
    path = f"/play/{json.loads(created)['id']}/events"

    def open_stream(streams):
        connection = http.client.HTTPConnection(site.removeprefix("http://"), timeout=30)
        streams.callback(connection.close)
        connection.request("GET", path, headers=headers)
        return streams.enter_context(connection.getresponse()).status

    with contextlib.ExitStack() as streams:
        wait_for(lambda: open_stream(streams) == http.HTTPStatus.TOO_MANY_REQUESTS)
    with contextlib.ExitStack() as streams:
        wait_for(lambda: open_stream(streams) == http.HTTPStatus.OK, seconds=10)


def test_the_sites_connections_send_without_delay():
    with _listen("127.0.0.1", 0) as listening, socket.create_connection(listening.getsockname()):
        accepted, _ = listening.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

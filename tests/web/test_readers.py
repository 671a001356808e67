"""Pages that only read are made outside the process that runs the tables."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

import pytest

from tests.release.guest import TABLE, Guest
from tests.support import alive, fetch, read_until, running, tagged, wait_for

pytestmark = pytest.mark.xdist_group("site")


@contextlib.contextmanager
def site_and_reader(home):
    with running("serve", home, "--port", 0, env=tagged(home)) as server:
        site = read_until(server, r"(http://127.0.0.1:\d+)/")[1]
        (reader,) = alive(home, "a reader")
        yield server, site, reader


def test_play_goes_on_while_a_page_is_stuck_and_readers_end_with_the_server(tmp_path):
    with site_and_reader(tmp_path) as (server, site, reader), ThreadPoolExecutor() as threads:
        reader.suspend()
        try:
            front_page = threads.submit(fetch, site)
            assert Guest(site).post("tables", TABLE)["id"]
            assert not front_page.done()
        finally:
            reader.resume()
        assert front_page.result()[0] == HTTPStatus.OK
        server.kill()
        wait_for(lambda: not alive(tmp_path))


@pytest.mark.long
def test_a_killed_reader_is_replaced_and_the_server_stops_quietly(tmp_path):
    with site_and_reader(tmp_path) as (server, site, reader):
        reader.kill()
        wait_for(lambda: fetch(site)[0] == HTTPStatus.OK)
        server.terminate()
        assert server.stderr.read() == ""

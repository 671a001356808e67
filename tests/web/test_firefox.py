"""The main path of each page, in the system's Firefox. Marionette is its own protocol for that."""

import contextlib
import shutil
import socket
import subprocess

import pytest
from marionette_driver import By
from marionette_driver.errors import MarionetteException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.ladder.ladders import new_ladder, tokens_for
from tests.support import ROOT, arena, require, serving, tournament_file, wait_for
from tests.web.test_ladder_term import organisers_token

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("firefox")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "Firefox")
    profile, port = tmp_path_factory.mktemp("firefox"), free_port()
    # With a proxy that is not there, nothing leaves this machine. Firefox never sends loopback to a proxy.
    settings = {"marionette.port": port, "network.proxy.type": 1, "network.proxy.socks_port": free_port()}
    settings |= {"network.proxy.socks": '"127.0.0.1"', "network.proxy.socks5_remote_dns": "true"}
    (profile / "user.js").write_text("".join(f'user_pref("{name}", {value});\n' for name, value in settings.items()))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            browser = Marionette(host="127.0.0.1", port=port)
            browser.start_session({"unhandledPromptBehavior": "accept"}, timeout=120)
            browser.timeout.implicit = 30
            yield browser
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    arena("tournament", "run", tournament_file(home, {"bold": "bold", "greedy": "greedy"}), "--out", home / "cup")
    with serving(home, "--pace", 0) as address:
        yield address


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def see(browser, selector, words):
    def is_there():
        with contextlib.suppress(MarionetteException):  # the page may be redrawn meanwhile
            return words in find(browser, selector).get_property("textContent")

    wait_for(is_there)


def follow(browser, words):
    browser.find_element(By.PARTIAL_LINK_TEXT, words).click()


def test_from_the_front_page_to_a_replay(firefox, address):
    firefox.navigate(address)
    see(firefox, ".tiles", "It began on")
    follow(firefox, "cup")
    follow(firefox, "greedy")
    see(firefox, "main", "Against each rival")
    follow(firefox, "Matches")
    follow(firefox, "r1t1m1")
    see(firefox, "#log", "bids 100")
    find(firefox, "body").send_keys(Keys.END)
    see(firefox, "#log", "its limit of 3 deals")
    firefox.navigate(f"{address}/t/cup/projector.html")
    assert [name.is_displayed() for name in firefox.find_elements(By.CSS_SELECTOR, ".board bdi")] == [True, True]


def test_from_the_lobby_through_a_table_to_its_finished_match(firefox, address):
    firefox.navigate(f"{address}/play/")
    firefox.find_element(By.XPATH, "//button[contains(., 'Open the table')]").click()
    while "bids 100" not in find(firefox, "#log").get_property("textContent"):
        with contextlib.suppress(MarionetteException):  # the match has begun meanwhile
            find(firefox, "#filling option[value=cautious]").click()
            find(firefox, "#filling button").click()
    see(firefox, "body.asked #clock", ":")
    moves_before = len(firefox.find_elements(By.CSS_SELECTOR, "#log li"))
    find(firefox, "#actions button, button.legal").send_keys(Keys.ENTER)
    wait_for(lambda: len(firefox.find_elements(By.CSS_SELECTOR, "#log li")) > moves_before)
    wait_for(lambda: not firefox.find_elements(By.CSS_SELECTOR, "body, .tap-cover")[1:])
    find(firefox, "#leave").click()
    wait_for(lambda: not firefox.find_elements(By.CSS_SELECTOR, "body, .tap-cover")[1:])
    find(firefox, "#forfeit").click()
    see(firefox, "#prompt", "left the table")
    firefox.navigate(f"{address}/play/finished")
    see(firefox, ".offer", "(forfeited)")


def test_an_entrant_uploads_and_the_organiser_sees_it(firefox, tmp_path):
    ladder = new_ladder(tmp_path / "ladder")
    with serving(ladder) as address:
        token = tokens_for(ladder, "ola")["ola"]
        firefox.navigate(address)
        see(firefox, "main", "upload")
        firefox.navigate(f"{address}/me#{token}")
        see(firefox, "main", "ola")
        find(firefox, "input[type=file]").send_keys(str(ROOT / "sample_bots" / "greedy" / "bot.py"))
        find(firefox, "#send").click()
        see(firefox, ".uploads", "bot.py")
        firefox.navigate(f"{address}/organiser#{organisers_token(ladder)}")
        see(firefox, "main", "ola")

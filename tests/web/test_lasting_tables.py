"""A table outlasts its server, and its page says what is true."""

import contextlib

import pytest
from playwright.sync_api import expect

from tests.release.guest import TABLE, Guest
from tests.support import read_until, running, serving, wait_for, write_files

SOON = {"timeout": 30_000}
CHOOSER = "from arena.sdk import Bot, run\nclass B(Bot):\n    def choose(self, view): return view.legal[{}]\nrun(B)"


@contextlib.contextmanager
def server_at(home, port=0, *flags):
    with running("serve", home, "--pace", 0, "--port", port, *flags) as server:
        yield server, read_until(server, r"http://127.0.0.1:(\d+)/")[1]


def open_table(page, address, **options):
    page.goto(f"{address}/play/")
    table = page.request.post(f"{address}/play/tables", data=TABLE | options).json()["id"]
    page.goto(f"{address}/play/{table}")
    return table


def seconds_on(page):
    minutes, seconds = page.locator("#clock").inner_text().split(":")
    return 60 * int(minutes) + int(seconds)


@pytest.fixture
def page(browser):
    """Not `new_page`: the console reports the requests that fail."""
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def passer(tmp_path):
    """The flags that offer a bot which never bids, so that the guest is the declarer on any cards."""
    write_files(tmp_path, {"passer.py": CHOOSER.format(0)})
    return "--bot", tmp_path / "passer.py"


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_a_match_goes_on_after_a_restart_with_the_clock_where_it_stood(tmp_path, page, passer, stop):
    with server_at(tmp_path, 0, *passer) as (server, port):
        open_table(page, f"http://127.0.0.1:{port}", bots=["passer"], bombs=False)
        page.locator("button.legal").first.click(position={"x": 8, "y": 30}, **SOON)
        expect(page.locator("#prompt")).to_have_text("Lead a card.", **SOON)
        wait_for(lambda: seconds_on(page) <= 56)
        position = page.locator("#table").inner_html(), page.locator("#log").text_content()
        getattr(server, stop)()
        stood = seconds_on(page)
        server.wait()
    wait_for(lambda: seconds_on(page) <= stood - 4)
    with server_at(tmp_path, port, *passer):
        wait_for(lambda: seconds_on(page) >= stood - 2)
        assert seconds_on(page) <= stood + 3
        assert (page.locator("#table").inner_html(), page.locator("#log").text_content()) == position
        assert "takes the talon: " in position[1]
        page.get_by_role("button", name="I take the rest").click()
        expect(page.locator("#sheet")).to_contain_text("+100", **SOON)  # the bot agrees


def test_a_table_waits_through_a_restart_without_its_bot(tmp_path, page, passer):
    with server_at(tmp_path, 0, *passer) as (_, port):
        table = open_table(page, f"http://127.0.0.1:{port}", bots=["passer"], bombs=False)
        expect(page.locator("#prompt")).to_contain_text("Give a card", **SOON)
    with server_at(tmp_path, port), page.expect_response(f"**/play/{table}") as asked:
        assert "waits until the host offers its bot" in page.request.get(page.url).text()
    assert asked.value.status == 503
    with server_at(tmp_path, port, *passer):
        expect(page.locator("#problem")).to_be_hidden(**SOON)
        expect(page.locator("#prompt")).to_contain_text("Give a card")


def test_the_clock_of_a_host_who_is_away_waits_for_their_return(tmp_path, page):
    page.clock.install()
    with serving(tmp_path, "--pace", 0) as address:
        table = open_table(page, address, move_time=5, bombs=False)
        expect(page.locator("#waiting")).to_be_visible()
        page.clock.fast_forward(20_000)
        friend = Guest(address)
        friend.post(f"{table}/join", {})
        with contextlib.closing(friend.states(table)) as states:
            question = next(state["question"] for state in states if "question" in state)
            friend.post(f"{table}/move", {"decision": question["id"], "move": "pass"})
            expect(page.locator("#clock")).to_have_text("0:05", **SOON)
            page.wait_for_timeout(6000)  # more than its whole clock
            expect(page.locator("#clock")).to_have_text("0:05")
            page.mouse.move(100, 100)
            assert "Guest ran out of time" in next(state for state in states if "result" in state)["result"]["fault"]


def test_leaving_as_the_match_starts_unseen_is_no_forfeit(tmp_path, page):
    with serving(tmp_path, "--pace", 0) as address:
        table = open_table(page, address)
        friend = Guest(address)

        def let_the_friend_in_first(route):
            friend.post(f"{table}/join", {})
            route.continue_()

        page.route("**/leave", let_the_friend_in_first)
        page.locator("#leave").click()
        expect(page).to_have_url(f"{address}/play/")
        with contextlib.closing(friend.states(table)) as states:
            assert next(states)["status"] == "waiting"


def test_a_match_that_is_saved_late_gets_its_replay(tmp_path, page):
    obstacle = tmp_path / "tables"
    obstacle.touch()
    with serving(tmp_path, "--pace", 0) as address:
        open_table(page, address, bots=["cautious"], move_time=5)
        expect(page.locator("#prompt")).to_contain_text("could not be saved", **SOON)
        obstacle.unlink()
        expect(page.get_by_role("link", name="See the replay")).to_be_visible(**SOON)
        expect(page.locator("#prompt")).not_to_contain_text("could not be saved")


def test_a_redraw_leaves_a_long_sheet_where_it_was_scrolled_to(tmp_path, page):
    with serving(tmp_path, "--pace", 0) as address:
        open_table(page, address, bots=["cautious"])
        expect(page.locator("body.asked")).to_be_visible(**SOON)
        scrolled = page.evaluate("""() => {
          state.sheet = Array(60).fill([10, 20]);
          state.remarks = Array(60).fill([]);
          draw();
          byId("sheet").scrollTop = 50;
          draw();
          return byId("sheet").scrollTop;
        }""")
        assert scrolled == 50


def test_the_focus_stays_on_a_changed_bid_through_a_redraw(tmp_path, page):
    with serving(tmp_path, "--pace", 0) as address:
        friend = Guest(address)
        table = friend.post("tables", TABLE)["id"]
        page.goto(f"{address}/play/{table}")
        page.get_by_role("button", name="Sit down").click()
        page.get_by_label("Amount").select_option("120")
        page.keyboard.press("Shift")
        page.get_by_role("button", name="Bid 120").focus()
        page.evaluate("draw()")
        expect(page.get_by_role("button", name="Bid 120")).to_be_focused()


def test_offline_past_the_deadline_the_page_says_that_time_is_up(tmp_path, page):
    with server_at(tmp_path) as (server, port):
        open_table(page, f"http://127.0.0.1:{port}", bots=["cautious"], move_time=5)
        expect(page.locator("#warning")).to_contain_text("running out", **SOON)
        server.kill()
        expect(page.locator("#warning")).to_contain_text("Your time is up", **SOON)


def test_a_refusal_on_a_phone_is_on_the_screen(tmp_path, page):
    page.set_viewport_size({"width": 320, "height": 300})
    with serving(tmp_path) as address:
        open_table(page, address)
        page.locator("#filling option").first.evaluate("option => option.value = 'nobody'")
        page.get_by_role("button", name="Add").click()
        expect(page.get_by_text("there is no such bot here")).to_be_in_viewport(ratio=0.9)


def test_each_new_table_has_the_bots_files_as_they_are_now(tmp_path):
    write_files(tmp_path, {"mine.py": CHOOSER.format(0)})
    with serving(tmp_path, "--pace", 0, "--bot", tmp_path / "mine.py") as address:

        def first_words():
            guest = Guest(address)
            table = guest.post("tables", TABLE | {"bots": ["mine"]})["id"]
            with contextlib.closing(guest.states(table)) as states:
                return next(state["log"][1][1] for state in states if len(state["log"]) > 1)

        assert first_words() == "passes"
        write_files(tmp_path, {"mine.py": CHOOSER.format(1)})
        assert first_words() == "bids 110"

"""Reviews in the replay, from the command line and from a table."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from arena.sdk import play_match, sample_bot
from arena.store.reviews import keep_review, kept_review, new_review
from tests.authoring.judges import AGAINST_BIDS
from tests.release.guest import TABLE, Guest
from tests.support import arena, fetch, serving, tournament_file, write_files


def test_a_reviews_link_marks_the_mistakes_and_nobody_else_sees_them(tmp_path, new_page):
    write_files(tmp_path, {"judge.py": AGAINST_BIDS})
    file = tournament_file(tmp_path, {"bold": "bold", "cautious": "cautious"}, "rounds = 1", "deal_limit = 12")
    arena("tournament", "run", file, "--out", tmp_path / "cup")
    printed = arena("bot", "review", "judge.py", "cup", "--as", "bold", cwd=tmp_path).stdout
    first, second, *_ = re.findall(r"http://127.0.0.1:8000(\S+)", printed)
    page = new_page()
    with serving(tmp_path / "cup", "--no-play") as address:
        page.goto(address + first)
        expect(page.locator("#values")).to_contain_text("is a mistake that costs 10 points")
        expect(page.locator("#values tr").first).to_have_text("pass0")
        assert page.locator("#losses rect").evaluate_all("bars => bars.some(bar => bar.height.baseVal.value > 0)")
        page.get_by_role("button", name="Next move").click()
        expect(page.locator("#log mark")).to_have_text("Mistake: pass was better by 10 points")
        page.get_by_role("button", name="Next mistake").click()
        expect(page).to_have_url(address + second)
        page.keyboard.press("p")
        expect(page).to_have_url(address + first)
        assert '"review":null' in fetch(address + first.partition("?")[0])[1]


def test_two_matches_with_the_same_moves_each_keep_their_review():
    one = play_match([sample_bot("greedy")] * 2, seed=1)
    other = replace(one, id="r9t9m9")
    key = new_review()
    keep_review(key, one, {"seat": 0})
    keep_review(key, other, {"seat": 1})
    assert [kept_review(key, record) for record in (one, other)] == [{"seat": 0}, {"seat": 1}]


@pytest.mark.timeout(600)
def test_a_finished_match_at_a_table_is_reviewed_with_one_click_and_no_other_is(tmp_path, new_page):
    with serving(tmp_path, "--pace", 0) as address:
        guest = Guest(address)
        table = guest.post("tables", TABLE | {"bots": ["counter"]})["id"]
        request = json.dumps({"seat": 1}).encode()
        status, text = fetch(f"{address}/play/{table}/review", request, **{"Content-Type": "application/json"})
        assert status == 400 and "no such match" in text
        guest.play(table)

        page = new_page()
        page.context.add_cookies([{"name": "arena_guest", "value": guest.cookie, "url": f"{address}/play/"}])
        page.goto(f"{address}/play/{table}")
        page.get_by_role("link", name="Find my mistakes").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.get_by_role("heading", name="Review of Guest by search")).to_be_visible(timeout=400_000)
        page.get_by_role("button", name="Next mistake").click()
        expect(page.locator("#values")).to_contain_text("is a mistake that costs")

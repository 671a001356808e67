"""What a replay shows of each move, as its own script adds the steps up in a browser."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from arena.game.cards import spell
from arena.game.deal import Deal
from arena.game.match import Match
from arena.game.notes import Note, decision_numbers
from arena.game.record import Fault, FaultKind
from arena.game.rules import Rules
from arena.web.rendering import STATIC
from arena.web.results.pages import replay_page
from arena.web.results.replay import replay_data
from arena.web.scene import in_words, scene_of
from tests.support import cards, make, random_play

NINES = "JS QS KS TS JC QD TC | AH TH KH QH AS AC AD | 9S 9C 9D QC KC JD KD", "9H JH TD"
TWO_TALONS = "9S JS QS KS TS AS 9C JC QC KC | 9H JH QH KH TH AH 9D JD QD KD", "TD AD"
CLAIM = "pass, pass, give 9H 2, give JH 0, keep, contract 100, claim, agree, agree"


def played(moves, dealt=NINES, preset="classic", **switches):
    """A match of one deal. Whoever is still to move then forfeits."""
    hands = [cards(hand) for hand in dealt[0].split("|")]
    rules = Rules.of(preset, claims=True, deal_limit=1, **switches)
    match = make(Match(rules, lambda *_: (hands, cards(dealt[1])), [0] * len(hands)), moves)
    if match.waiting:
        match.forfeit(Fault(match.waiting[0], FaultKind.TIMEOUT, "ran out of time"))
    return match


def deals_of(match):
    return replay_data(match.record("id", "series", "ABCD"[: len(match.totals)]))["deals"]


@pytest.fixture(scope="module")
def frames(browser):
    """For each deal, all that the page draws from for a seat: the scenes and their numbers."""
    page = browser.new_page()
    page.add_script_tag(path=STATIC / "replay-steps.js")
    add_up = """([deals, seat]) => JSON.stringify(
        JSON.parse(deals).map((deal) => framesOf(deal, seat).map(({ scene, move }) => ({ ...scene, move }))))"""
    yield lambda match, seat: json.loads(page.evaluate(add_up, [json.dumps(deals_of(match)), seat]))
    page.close()


def seen_by(seat, finished):
    """The scene each time that the seat's view of the moves grows, made afresh from that view."""
    names = tuple("ABCD")
    deal = Deal(finished.sheet, finished.dealt, finished.talon)
    scenes = []
    known = 0
    for index, turn in enumerate(finished.turns):
        if index:
            deal.apply(*turn)
        view = deal.view(seat)
        lines = [(mover, in_words(move, names)) for mover, move in view.history[known:]]
        known = len(view.history)
        if lines:
            scenes.append(scene_of(view) | {"turn": deal.waiting_seen_by(seat), "lines": lines, "move": known})
    return json.loads(json.dumps(scenes))


def test_a_seat_is_shown_its_own_view_and_nothing_else_under_any_rules(frames):
    verbs = set()
    for seed in range(40):
        *_, match = random_play(seed)
        verbs |= {turn.move.kind.name for deal in match.deals for turn in deal.turns}
        for seat in range(len(match.totals)):
            assert frames(match, seat) == [seen_by(seat, deal) for deal in match.deals]
    assert verbs >= {"BOMB", "DISCARD", "MARRY", "AGREE", "OBJECT"}


def test_with_all_hands_open_each_move_has_a_frame_with_the_true_hands(frames):
    for seed in range(10):
        *_, match = random_play(seed)
        for finished, shown in zip(match.deals, frames(match, None), strict=True):
            deal = Deal(finished.sheet, finished.dealt, finished.talon)
            for turn, frame in zip(finished.turns[1:], shown[1:], strict=True):
                deal.apply(*turn)
                assert frame["hands"] == [spell(deal.hand(seat)) for seat in range(len(match.totals))]
                assert (frame["points"], frame["turn"]) == (list(deal.points), list(deal.waiting))


@pytest.mark.parametrize("final_raise", [True, False])
def test_a_seat_cannot_tell_that_another_kept_four_nines(frames, final_raise):
    rest = "contract 100, " * final_raise + "play AS, play 9S, play JS"
    kept = played(f"pass, pass, give 9H 2, give JH 0, keep, {rest}", final_raise=final_raise)
    never_held = played(f"pass, pass, give TD 2, give JH 0, {rest}", final_raise=final_raise)
    assert frames(kept, 0) == frames(never_held, 0)
    offered, answered = frames(kept, 2)[0][4:6]
    assert (offered["phase"], offered["turn"], answered["lines"]) == ("Four nines", [2], [[2, "keeps four nines"]])


def test_votes_appear_together(frames):
    claimed, voted = frames(played(CLAIM), 0)[0][-2:]
    assert (claimed["lines"], claimed["turn"]) == ([[1, "claims the rest"]], [2, 0])
    assert voted["lines"] == [[2, "agrees"], [0, "agrees"]]


def test_cards_aside_are_open_only_with_all_hands_and_to_the_seat_that_laid_them(frames):
    match = played("pass, discard 9H, discard JD, contract 100, claim, agree", TWO_TALONS, "polish")
    asides = [frames(match, seat)[0][-1]["aside"] for seat in (None, 0, 1)]
    assert asides == ["TC AC 9H JD", "?? ?? ?? ??", "?? ?? 9H JD"]
    assert not any(card in str(frames(match, 0)) for card in ("TC", "AC", "9H", "JD", "9♥", "J♦"))


@pytest.mark.parametrize(
    ("moves", "label", "ending"),
    [
        (CLAIM, "Made", ("B", "claimed the rest and made 100 with 120")),
        (CLAIM.replace("contract 100", "contract 150"), "Failed", ("B", "claimed the rest and failed 150 by 30")),
        ("pass, pass, bomb", "Bombed", ("B", "gave up with a first bomb, which is free")),
        ("pass, pass, give 9H 2, give JH 0, redeal", "Redealt", ("C", "had four nines, so the cards were dealt again")),
        ("pass", "Forfeited", ("A", "ran out of time, and so forfeited the match")),
    ],
)
def test_each_deal_says_how_it_ended(moves, label, ending):
    (deal,) = deals_of(played(moves, bombs=True))
    assert (deal["label"], deal["ending"]) == (label, ending)


def test_the_defenders_lines_end_with_what_they_score():
    words = []
    for seed in range(10):
        *_, match = random_play(seed)
        for deal in deals_of(match):
            explained_elsewhere = dict(deal["remarks"])
            for name, line in deal["defence"]:
                if name not in explained_elsewhere:
                    assert int(line.split()[-1]) == deal["scores"]["ABCD".index(name)]
                    words.append(line)
    assert any("rounded to" in line for line in words)


@pytest.fixture
def replay_of(new_page, tmp_path):
    """Opens the whole page of a match, at a position."""
    shutil.copytree(STATIC, tmp_path / "static")

    def replay_of(match, position, notes=()):
        record = match.record("id", "series", "ABCD"[: len(match.totals)])
        (tmp_path / "replay.html").write_text(replay_page(record, notes=notes, root=""))
        page = new_page()
        page.goto(f"{(tmp_path / 'replay.html').as_uri()}#{position}")
        return page

    return replay_of


@pytest.mark.parametrize(("last_move", "secret"), [("redeal", "four nines"), ("keep", "ran out of time")])
def test_a_seat_is_not_told_of_a_coming_redeal_or_fault(replay_of, last_move, secret):
    match = played(f"pass, pass, give 9H 2, give JH 0, {last_move}")
    assert secret in replay_of(match, "deal=1&move=1").locator("main").inner_text().lower()
    assert secret not in replay_of(match, "deal=1&move=1&seat=0").locator("main").inner_text().lower()


def test_the_log_explains_the_cards_aside(replay_of):
    page = replay_of(played("pass, discard 9H, discard JD", TWO_TALONS, "polish"), "deal=1&move=3")
    expect(page.locator("#log")).to_contain_text("go to whoever takes the last trick")


def test_both_voters_notes_are_shown(replay_of):
    match = played(CLAIM)
    *_, first, second = decision_numbers(match.record("id", "series", "ABC"))[0]
    page = replay_of(match, "deal=1", [Note(2, first, "first voter"), Note(0, second, "second voter")])
    page.keyboard.press("End")
    for words in ("C notes: first voter", "A notes: second voter"):
        expect(page.locator("#log")).to_contain_text(words)

"""All that one guest's page is told about a table. What concerns the cards comes from that seat's view alone."""

from typing import Any

from arena.game.deal import Deal
from arena.game.moves import OBJECT, Kind, Move
from arena.game.outcome import Ending
from arena.game.remarks import marks, remarks
from arena.game.view import Phase, View
from arena.lobby.table import Table
from arena.web.scene import deal_heading, in_words, log_of, scene_of

_AWAY_S = 5.0  # a reload takes less
_PROMPTS = {
    Phase.AUCTION: "Bid or pass.",
    Phase.FOUR_NINES: "You hold all four nines.",
    Phase.FINAL_RAISE: "Name your contract.",
    Phase.VOTE: "The declarer shows its hand and claims the rest.",
}
_LABELS = {
    Kind.BID: "Bid",
    Kind.CONTRACT: "Play for",
    Kind.BOMB: "Bomb: give the deal up",
    Kind.KEEP: "Keep the hand",
    Kind.CLAIM: "I take the rest",
    Kind.PLAY: "Just play it",
}
_CONFIRMATIONS = {Kind.BOMB: "Give this deal up with a bomb? You cannot take it back."}


def state_for(table: Table, guest: str) -> dict[str, Any]:
    seat = table.seat_of(guest)
    state: dict[str, Any] = {
        "status": _status(table),
        "names": [taken.name if taken else None for taken in table.seats],
        "away": [at for at, person in table.people.items() if person.away_s() > _AWAY_S],
        "you": seat,
        "awaited": [at for at, person in table.people.items() if person.awaited_since is not None],
    }
    match = table.match
    if seat is None or not match:
        return state
    view = table.view(seat)
    names = tuple(state["names"])
    latest_sheet = match.deal.next_sheet or match.deal.sheet  # the view may be of a deal that is still on show
    standing = {"totals": latest_sheet.totals, "marks": marks(latest_sheet)}
    state["scene"] = scene_of(view) | deal_heading(view) | standing | {"turn": table.to_move(seat)}
    silent_voters = {voter for voter in view.active if table.missed_the_vote(voter, view.deal)}
    for voter in silent_voters:
        if state["scene"]["said"][voter] == str(OBJECT):
            state["scene"]["said"][voter] = "no answer"
    state["log"] = log_of(view, names, silent_voters)
    state["sheet"] = [deal.scores for deal in match.deals if deal.scores]
    state["remarks"] = [remarks(deal.sheet, deal.outcome, names) for deal in match.deals if deal.outcome]
    if view.phase is Phase.OVER:
        state["outcome"] = _outcome(match.deals[view.deal - 1], names)
    if objection := _objection(view, names, silent_voters):
        state["objection"] = objection
    question = table.people[seat].question
    if table.record:
        fault = table.record.fault
        forfeit = f"{names[fault.seat]} {fault.detail}, and forfeits." if fault else None
        state["result"] = {"places": table.record.places, "fault": forfeit, "saved": table.saved}
        state["result"]["can_review"] = table.house.bots.can_review
    elif question and not table.closed:
        state["question"] = {"id": question.id, **_question(question.view, names)}
    return state


def _status(table: Table) -> str:
    if table.record:
        return "over"
    if table.closed:
        return "closed"
    return "playing" if table.match else "waiting"


def _outcome(finished: Deal, names: tuple[str, ...]) -> str:
    """How a deal ended is public."""
    outcome = finished.outcome
    assert outcome is not None and finished.scores is not None
    if outcome.ending in (Ending.BOMBED, Ending.REDEALT):
        last = finished.turns[-1]
        what = f"{names[last.seat]} {in_words(last.move, names)}"
    else:
        verb = "makes" if outcome.ending is Ending.MADE else "fails"
        what = f"{names[outcome.declarer]} {verb} {outcome.contract} with {outcome.points[outcome.declarer]}"
    scores = [f"{name} {score:+}" for name, score in zip(names, finished.scores, strict=True) if score]
    why = [f"{name}: {words}" for name, words in remarks(finished.sheet, outcome, names)]
    claim = f"{names[outcome.declarer]}'s claim is accepted" if outcome.claimed else ""
    sentences = [claim, what, ", ".join(scores), *why]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _objection(view: View, names: tuple[str, ...], silent_voters: set[int]) -> str | None:
    """A refused claim is announced until every seat has had a turn since."""
    if view.phase is not Phase.TRICKS:
        return None
    objectors: list[int] = []
    cards_since = 0
    for turn in view.history:
        if turn.move.kind is Kind.CLAIM:
            objectors = []
            cards_since = 0
        elif turn.move.kind is Kind.OBJECT:
            objectors.append(turn.seat)
        elif turn.move.card:
            cards_since += 1
    if not objectors or cards_since >= len(view.active):
        return None
    silent = set(objectors) & silent_voters
    reasons = []
    for seats, words in ((set(objectors) - silent, "is refused by"), (silent, "got no answer in time from")):
        if seats:
            reasons.append(f"{words} {' and '.join(names[seat] for seat in objectors if seat in seats)}")
    return f"{names[view.declarer]}'s claim {', and '.join(reasons)}, so play goes on."


def _question(view: View, names: tuple[str, ...]) -> dict[str, Any]:
    return {
        "prompt": _prompt(view, names),
        "moves": [_choice(move) for move in view.legal],
        "lapse": "object" if view.phase is Phase.VOTE else "forfeit",  # what running out of time does
    }


def _prompt(view: View, names: tuple[str, ...]) -> str:
    receiver = view.legal[0].to
    if receiver is not None:
        return f"Give a card to {names[receiver]}."
    if view.legal[0].kind is Kind.DISCARD:
        is_first = view.history[-1].move.kind is not Kind.DISCARD
        return "Lay a card aside." if is_first else "Lay a second card aside."
    if view.phase in _PROMPTS:
        return _PROMPTS[view.phase]
    return "Play a card." if view.trick else "Lead a card."


def _choice(move: Move) -> dict[str, Any]:
    if move.card and move.kind is Kind.MARRY:
        label = f"Declare the marriage for {move.card.suit.marriage}"
    else:
        label = _LABELS.get(move.kind, move.kind.name.title())
    card = str(move.card) if move.card else None
    confirm = _CONFIRMATIONS.get(move.kind)
    return {"move": str(move), "card": card, "amount": move.amount, "label": label, "confirm": confirm}

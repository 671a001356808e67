"""All that one guest's page is told about a table. What concerns the cards comes from that seat's view alone."""

from typing import Any

from arena.game.moves import Kind
from arena.game.view import Phase, View
from arena.lobby.table import Table
from arena.web.scene import deal_heading, in_words, scene_of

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


def state_for(table: Table, guest: str) -> dict[str, Any]:
    seat, people = table.seat_of(guest), table.people
    state: dict[str, Any] = {
        "status": "over" if table.record else "closed" if table.closed else "playing" if table.match else "waiting",
        "names": [each and each.name for each in table.seats],
        "away": [at for at, person in people.items() if person.away_s() > _AWAY_S],
        "you": seat,
    }
    if seat is None or not table.match:
        return state
    view, names, record = table.view(seat), tuple(state["names"]), table.record
    sheet = [deal.scores for deal in table.match.deals if deal.scores]
    state["scene"] = scene_of(view) | deal_heading(view) | {"turn": table.to_move(seat), "totals": table.match.totals}
    state["log"] = [(names[turn.seat], in_words(turn.move, names)) for turn in view.history]
    state["sheet"] = sheet
    if view.phase is Phase.OVER:
        state["outcome"] = _outcome(view, sheet[view.deal - 1], names)
    if record:
        fault = record.fault and f"{names[record.fault.seat]} {record.fault.detail}, and forfeits."
        state["result"] = {"places": record.places, "fault": fault}
    elif not table.closed and (question := people[seat].question):
        state["question"] = {"id": question.id, **_question(question.view, names)}
    return state


def _outcome(view: View, scores: tuple[int, ...], names: tuple[str, ...]) -> str:
    last, score = view.history[-1], scores[view.declarer]
    what = (
        f"{names[view.declarer]} {'makes' if score > 0 else 'fails'} {view.contract} with {view.points[view.declarer]}"
    )
    if not score:
        what = f"{names[last.seat]} {in_words(last.move, names)}"
    return f"{what}. " + ", ".join(f"{name} {score:+}" for name, score in zip(names, scores, strict=True) if score)


def _question(view: View, names: tuple[str, ...]) -> dict[str, Any]:
    prompt = _PROMPTS.get(view.phase, "Play a card." if view.trick else "Lead a card.")
    if (to := view.legal[0].to) is not None:
        prompt = f"Give a card to {names[to]}."
    moves = [
        {
            "move": str(move),
            "card": move.card and str(move.card),
            "amount": move.amount,
            "label": f"Declare the marriage for {move.card.suit.marriage}"
            if move.card and move.kind is Kind.MARRY
            else _LABELS.get(move.kind, move.kind.name.title()),
        }
        for move in view.legal
    ]
    return {"prompt": prompt, "moves": moves, "lapse": "object" if view.phase is Phase.VOTE else "forfeit"}

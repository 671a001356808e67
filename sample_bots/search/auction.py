"""Bids. Before the talon, a hand's worth swings so widely that many quick playouts say more than a few solved deals."""

import numpy as np
import solver
from numba import njit
from positions import likely_hands, position, promise
from solver import Ints
from worth import Floats, after_bomb, after_play, chance

from arena.sdk import Kind, Move, View

TALONS, SPLITS = 6, 8  # talons for each sample asked of the bot, and ways that the other cards may lie for each
DOUBT = 7  # points: how far real play strays from a playout
NERVE = 15  # how far above its hand's looks a rival is expected to bid


@njit(cache=True)
def usefulness(hand: int, card: int) -> int:
    """To a declarer, who gives away the least useful."""
    suit, rank, length = hand >> card // 6 * 6 & 63, card % 6, 0
    for other in range(6):
        length += suit >> other & 1
    married, backed = suit & 12 == 12, suit >> 5
    return int(solver.POINTS[card] * (1 + backed) + 3 * backed + 2 * length + married * (50 if 2 <= rank <= 3 else 10))


@njit(cache=True)
def _declare(start: Ints, declarer: int, seed: int) -> Ints:
    """Each player's points if this one declares: first as the cards lie, then with the defenders' cards dealt anew."""
    np.random.seed(seed)
    players, row = start[solver.PLAYERS], start.copy()
    row[declarer] |= 0xFFFFFF & ~(row[0] | row[1] | row[2])
    row[solver.PLAYER] = declarer
    theirs = np.array([card for card in range(24) if not row[declarer] >> card & 1])
    gifts = np.zeros(3, np.int64)
    for step in range(1, players):
        card = min([(usefulness(row[declarer], card), card) for card in range(24) if row[declarer] >> card & 1])[1]
        gifts[step] = 1 << card
        row[declarer] ^= 1 << card
        row[(declarer + step) % players] |= 1 << card
    points = np.zeros((1 + SPLITS, 3), np.int64)
    for split in range(1 + SPLITS):
        points[split] = solver.play_out(row, -1)
        np.random.shuffle(theirs)
        for step in range(1, players):
            row[(declarer + step) % players] = gifts[step] | (1 << theirs[step - 1 :: players - 1]).sum()
    return points


def bid(view: View, samples: int) -> Move:
    """The amount, or the pass, with the best outcome, allowing for rivals who bid on and for anyone's bomb."""
    amounts, step = np.array([0] + [move.amount for move in view.legal[1:] if move.amount <= 300]), view.rules.bid_step
    worlds = likely_hands(view, TALONS * samples)
    passed = {seat for seat, move in view.history if move.kind is Kind.PASS}
    rivals = [seat for seat in view.active if seat != view.seat and seat not in passed]
    limits = np.array([[promise(hands[seat]) + NERVE for seat in rivals] for hands in worlds]) // step * step
    # By world and amount: who ends up declaring, and for how much.
    declarer = np.tile(np.where(amounts > 0, view.seat, view.declarer), (len(worlds), 1))
    contract = np.tile(np.maximum(amounts, view.contract), (len(worlds), 1))
    for seat, limit in zip(rivals, limits.T[:, :, None], strict=True):
        outbids = (limit > contract) & (declarer != seat)
        declarer, contract = np.where(outbids, seat, declarer), contract + step * outbids
    outcomes = np.zeros(contract.shape)
    starts = [position(view, hands, view.seat) for hands in worlds]
    for start in starts:
        start[solver.NO_MARRIAGE] = not view.rules.first_lead_marriage
    for seat in (view.seat, *rivals):
        if (rows := (declarer == seat).any(axis=1)).any():
            player = view.active.index(seat)
            points = np.array([_declare(starts[row], player, view.rng.getrandbits(32)) for row in np.flatnonzero(rows)])
            outcomes[rows] += (declarer == seat)[rows] * _outcome(view, seat, points, contract[rows])
    best = int(outcomes.mean(axis=0).argmax())
    return view.legal[min(best, 1) if view.rules.final_raise else best]  # with a raise to come, the least bid will do


def _outcome(view: View, declarer: int, points: Ints, contract: Ints) -> Floats:
    """By world and amount. The declarer cannot see how the cards lie, so it bombs by its chance over all splits."""
    taken = points[:, :, view.active.index(declarer), None]
    odds = chance(taken - contract[:, None], DOUBT)
    seen = slice(None) if declarer == view.seat else slice(1)  # a defender knows its own cards
    defenders = {
        seat: points[:, seen, at].mean(axis=1)[:, None] for at, seat in enumerate(view.active) if seat != declarer
    }
    if declarer == view.seat and view.rules.final_raise:
        contract = np.maximum(contract, np.quantile(taken, 0.15, axis=1) - DOUBT)
    played = after_play(view, declarer, contract, odds[:, seen].mean(axis=1), defenders)
    if not view.rules.bombs:
        return played
    return np.where(
        odds[:, 1:].mean(axis=1) < (0.45 if view.bombs[declarer] else 0.55), after_bomb(view, declarer), played
    )

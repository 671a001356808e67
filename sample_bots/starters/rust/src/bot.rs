//! A Thousand bot. Edit `choose`, then run: arena bot check .
//! protos/arena/protocol/v1/game.proto describes the view; the module `pb` is generated from it.

use std::cmp::Reverse;

use crate::pb::{Card, Move, MoveKind, Phase, Suit, View};

// Strengths.
const QUEEN: usize = 2;
const KING: usize = 3;
const ACE: usize = 5;

const POINTS: [i32; 6] = [0, 2, 3, 4, 10, 11]; // by strength

/// Returns an index into `view.legal`. For random choices that repeat from run to run, use the seed.
pub fn choose(view: &View, _seed: u64) -> usize {
    if view.phase() == Phase::Auction {
        return bid(view);
    }
    (0..view.legal.len())
        .min_by_key(|&index| Reverse(appeal(&view.legal[index], view))) // the first of the best
        .expect("a decision has a legal move")
}

/// Counts 20 points for the talon and 20 for each ace, adds the marriages, and bids up to that.
fn bid(view: &View) -> usize {
    let mut worth = 20;
    for card in view.hand() {
        if strength(card) == ACE {
            worth += 20;
        } else if strength(card) == QUEEN && has_marriage(view, suit(card)) {
            worth += marriage_points(suit(card));
        }
    }
    // The first legal move is to pass, and the second is the lowest bid.
    match view.legal.get(1) {
        Some(lowest) if lowest.amount as i32 <= worth => 1,
        _ => 0,
    }
}

/// Marry, cash aces, take a trick when you can, and otherwise part with the cheapest card.
fn appeal(candidate: &Move, view: &View) -> i32 {
    let card = candidate.card();
    match candidate.kind() {
        MoveKind::Object => 0,
        _ if card == Card::Unspecified => -100, // no bomb or claim; among such moves, the first is chosen
        MoveKind::Marry => marriage_points(suit(card)),
        MoveKind::Give | MoveKind::Discard => -cost(card, view),
        _ => match winning_card(view) {
            None if strength(card) == ACE => 200,
            Some(winning) if beats(card, winning, view.trump()) => 50 - cost(card, view),
            _ => -cost(card, view),
        },
    }
}

/// What it costs to part with a card.
fn cost(card: Card, view: &View) -> i32 {
    let as_future_trump = if has_marriage(view, suit(card)) { 20 } else { 0 };
    POINTS[strength(card)] + as_future_trump
}

// Cards count from 1, six to a suit, from the nine to the ace. Suits count from 1, from the cheapest marriage.
fn suit(card: Card) -> Suit {
    Suit::try_from((card as i32 - 1) / 6 + 1).expect("every card has a suit")
}

fn strength(card: Card) -> usize {
    (card as usize - 1) % 6
}

fn marriage_points(suit: Suit) -> i32 {
    20 + 20 * suit as i32
}

fn has_marriage(view: &View, in_suit: Suit) -> bool {
    let holds = |rank| view.hand().any(|card| suit(card) == in_suit && strength(card) == rank);
    holds(QUEEN) && holds(KING)
}

fn beats(card: Card, other: Card, trump: Suit) -> bool {
    if suit(card) == suit(other) {
        return card > other;
    }
    suit(card) == trump
}

/// The card that is winning the trick, or `None` if you lead.
fn winning_card(view: &View) -> Option<Card> {
    view.trick()
        .reduce(|best, card| if beats(card, best, view.trump()) { card } else { best })
}

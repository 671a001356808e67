// A Thousand bot. Edit `choose`, at the end, then run: arena bot check .
// protos/arena/protocol/v1/game.proto describes the view.
#include "bot.h"

#include <algorithm>

namespace {

constexpr int kQueen = 2, kKing = 3, kAce = 5;   // strengths
constexpr int kPoints[] = {0, 2, 3, 4, 10, 11};  // by strength

// Cards count from 1, six to a suit, from the nine to the ace. Suits count from 1, from the cheapest marriage.
int suit(int card) { return (card - 1) / 6 + 1; }
int strength(int card) { return (card - 1) % 6; }
int marriage_points(int suit) { return 20 + 20 * suit; }

bool holds(const pb::View& view, int card) {
  return std::find(view.hand().begin(), view.hand().end(), card) != view.hand().end();
}

bool has_marriage(const pb::View& view, int suit) {
  const int nine = 6 * (suit - 1) + 1;
  return holds(view, nine + kQueen) && holds(view, nine + kKing);
}

bool beats(int card, int other, int trump) {
  if (suit(card) == suit(other)) return card > other;
  return suit(card) == trump;
}

int winning_card(const pb::View& view) {
  int best = view.trick(0);
  for (int card : view.trick()) {
    if (beats(card, best, view.trump())) best = card;
  }
  return best;
}

// Count 20 points for the talon and 20 for each ace, add the marriages, and bid up to that.
int bid(const pb::View& view) {
  unsigned worth = 20;
  for (int card : view.hand()) {
    if (strength(card) == kAce) worth += 20;
    if (strength(card) == kQueen && has_marriage(view, suit(card))) worth += marriage_points(suit(card));
  }
  // The first legal move is to pass, and the second is the lowest bid.
  const bool can_afford = view.legal_size() > 1 && view.legal(1).amount() <= worth;
  return can_afford ? 1 : 0;
}

// Marry, cash aces, take a trick when you can, and otherwise part with the cheapest card.
int appeal(const pb::Move& move, const pb::View& view) {
  const int card = move.card();
  if (move.kind() == pb::MOVE_KIND_OBJECT) return 0;
  if (card == pb::CARD_UNSPECIFIED) return -100;  // no bomb or claim; among such moves, the first is chosen
  if (move.kind() == pb::MOVE_KIND_MARRY) return marriage_points(suit(card));
  int cost = kPoints[strength(card)];
  if (has_marriage(view, suit(card))) cost += 20;  // a future trump
  if (move.kind() == pb::MOVE_KIND_GIVE || move.kind() == pb::MOVE_KIND_DISCARD) return -cost;
  if (view.trick().empty()) return strength(card) == kAce ? 200 : -cost;
  return beats(card, winning_card(view), view.trump()) ? 50 - cost : -cost;
}

}  // namespace

int choose(const pb::View& view, std::uint64_t seed) {
  if (view.phase() == pb::PHASE_AUCTION) return bid(view);
  int best = 0;
  for (int index = 1; index < view.legal_size(); ++index) {
    if (appeal(view.legal(index), view) > appeal(view.legal(best), view)) best = index;
  }
  return best;
}

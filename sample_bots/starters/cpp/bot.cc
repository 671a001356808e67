// A Thousand bot. Edit `choose`, at the end, then run: arena bot check .
// protos/arena/protocol/v1/game.proto describes the view.
#include "bot.h"

#include <algorithm>

namespace {

constexpr int kQueen = 2, kKing = 3, kAce = 5;   // strengths
constexpr int kPoints[] = {0, 2, 3, 4, 10, 11};  // by strength

int suit(int card) { return (card - 1) / 6 + 1; }
int strength(int card) { return (card - 1) % 6; }
int marriage(int s) { return 20 + 20 * s; }
bool holds(const pb::View& view, int card) { return std::count(view.hand().begin(), view.hand().end(), card); }
bool married(const pb::View& view, int s) { return holds(view, 6 * s - 5 + kQueen) && holds(view, 6 * s - 5 + kKing); }
bool beats(int card, int head, int trump) { return suit(card) == suit(head) ? card > head : suit(card) == trump; }

// Marry, cash aces, take a trick when you can, and otherwise part with the cheapest card.
int appeal(const pb::Move& move, const pb::View& view) {
  const int card = move.card();
  if (move.kind() == pb::MOVE_KIND_OBJECT) return 0;
  if (card == pb::CARD_UNSPECIFIED) return -100;  // no bomb or claim; among such moves, the first is chosen
  if (move.kind() == pb::MOVE_KIND_MARRY) return marriage(suit(card));
  const int cost = kPoints[strength(card)] + (married(view, suit(card)) ? 20 : 0);
  if (move.kind() == pb::MOVE_KIND_GIVE) return -cost;
  if (view.trick().empty()) return strength(card) == kAce ? 200 : -cost;
  int head = view.trick(0);
  for (int played : view.trick()) {
    if (beats(played, head, view.trump())) head = played;
  }
  return beats(card, head, view.trump()) ? 50 - cost : -cost;
}

}  // namespace

int choose(const pb::View& view, std::uint64_t seed) {
  if (view.phase() == pb::PHASE_AUCTION) {
    // The first legal move is to pass, and the second is the lowest bid.
    unsigned worth = 20;
    for (int card : view.hand()) {
      if (strength(card) == kAce) worth += 20;
      if (strength(card) == kQueen && married(view, suit(card))) worth += marriage(suit(card));
    }
    return view.legal_size() > 1 && view.legal(1).amount() <= worth ? 1 : 0;
  }
  int best = 0;
  for (int index = 1; index < view.legal_size(); ++index) {
    if (appeal(view.legal(index), view) > appeal(view.legal(best), view)) best = index;
  }
  return best;
}

// A Thousand bot. Edit choose, then run: arena bot check .
// protos/arena/protocol/v1/game.proto describes the view; the class Game is generated from it.

import arena.protocol.v1.Game.Card;
import arena.protocol.v1.Game.Move;
import arena.protocol.v1.Game.MoveKind;
import arena.protocol.v1.Game.Phase;
import arena.protocol.v1.Game.Suit;
import arena.protocol.v1.Game.View;

final class Bot {
  private static final int QUEEN = 2, KING = 3, ACE = 5; // strengths
  private static final int[] POINTS = {0, 2, 3, 4, 10, 11}; // by strength

  /** Returns an index into view.getLegalList(). For random choices that repeat from run to run, use seed. */
  static int choose(View view, long seed) {
    if (view.getPhase() == Phase.PHASE_AUCTION) {
      return bid(view);
    }
    int best = 0;
    for (int index = 1; index < view.getLegalCount(); index++) {
      if (appeal(view.getLegal(index), view) > appeal(view.getLegal(best), view)) {
        best = index;
      }
    }
    return best;
  }

  /** Counts 20 points for the talon and 20 for each ace, adds the marriages, and bids up to that. */
  private static int bid(View view) {
    int worth = 20;
    for (Card card : view.getHandList()) {
      if (strength(card) == ACE) {
        worth += 20;
      } else if (strength(card) == QUEEN && hasMarriage(view, suit(card))) {
        worth += marriagePoints(suit(card));
      }
    }
    // The first legal move is to pass, and the second is the lowest bid.
    if (view.getLegalCount() > 1 && view.getLegal(1).getAmount() <= worth) {
      return 1;
    }
    return 0;
  }

  /** Marry, cash aces, take a trick when you can, and otherwise part with the cheapest card. */
  private static int appeal(Move move, View view) {
    Card card = move.getCard();
    if (move.getKind() == MoveKind.MOVE_KIND_OBJECT) {
      return 0;
    }
    if (card == Card.CARD_UNSPECIFIED) {
      return -100; // no bomb or claim; among such moves, the first is chosen
    }
    if (move.getKind() == MoveKind.MOVE_KIND_MARRY) {
      return marriagePoints(suit(card));
    }
    int cost = POINTS[strength(card)];
    if (hasMarriage(view, suit(card))) {
      cost += 20; // a future trump
    }
    if (move.getKind() == MoveKind.MOVE_KIND_GIVE || move.getKind() == MoveKind.MOVE_KIND_DISCARD) {
      return -cost;
    }
    if (view.getTrickCount() == 0) {
      return strength(card) == ACE ? 200 : -cost;
    }
    return beats(card, winningCard(view), view.getTrump()) ? 50 - cost : -cost;
  }

  // Cards count from 1, six to a suit, from the nine to the ace. Suits count from 1, from the cheapest marriage.
  private static Suit suit(Card card) {
    return Suit.forNumber((card.getNumber() - 1) / 6 + 1);
  }

  private static int strength(Card card) {
    return (card.getNumber() - 1) % 6;
  }

  private static int marriagePoints(Suit suit) {
    return 20 + 20 * suit.getNumber();
  }

  private static boolean hasMarriage(View view, Suit suit) {
    int nine = 6 * (suit.getNumber() - 1) + 1;
    var hand = view.getHandValueList();
    return hand.contains(nine + QUEEN) && hand.contains(nine + KING);
  }

  private static boolean beats(Card card, Card other, Suit trump) {
    if (suit(card) == suit(other)) {
      return strength(card) > strength(other);
    }
    return suit(card) == trump;
  }

  /** The card that is winning the trick. */
  private static Card winningCard(View view) {
    Card best = view.getTrick(0);
    for (Card card : view.getTrickList()) {
      if (beats(card, best, view.getTrump())) {
        best = card;
      }
    }
    return best;
  }
}

// Java loads and compiles code when it is first used. This makes that happen before the Hello, off the clock,
// by answering a made-up frame for a moment. There is no need to edit this.

import arena.protocol.v1.Game.Card;
import arena.protocol.v1.Game.Move;
import arena.protocol.v1.Game.MoveKind;
import arena.protocol.v1.Game.Phase;
import arena.protocol.v1.Game.Rules;
import arena.protocol.v1.Game.SeatState;
import arena.protocol.v1.Game.Sheet;
import arena.protocol.v1.Game.Turn;
import arena.protocol.v1.Game.View;
import arena.protocol.v1.Referee.DealResult;
import arena.protocol.v1.Referee.Decision;
import arena.protocol.v1.Referee.Frame;
import arena.protocol.v1.Referee.MatchResult;
import arena.protocol.v1.Referee.PlayResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

final class WarmUp {
  private static final int FRAMES = 500; // enough for Java to compile the code that reads them
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(300); // for a bot that thinks long

  static void run() throws IOException {
    Frame.Builder frame = Frame.newBuilder()
        .addDealResults(DealResult.getDefaultInstance())
        .addMatchResults(MatchResult.getDefaultInstance())
        .addDecisions(Decision.newBuilder().setView(firstBid()));
    byte[] message = PlayResponse.newBuilder().setFrame(frame).build().toByteArray();
    long start = System.nanoTime();
    try {
      for (int done = 0; done < FRAMES && System.nanoTime() - start < LONGEST_NANOS; done++) {
        Main.answer(PlayResponse.parseFrom(message).getFrame()).toByteArray();
      }
    } catch (RuntimeException error) {
      // Only real positions count, and there `arena bot check` shows the error with its position.
      System.err.println("the warm-up stopped early: " + error);
    }
  }

  /** Seat 0 dealt, seat 1 has the automatic bid of 100, and seat 2 is to speak. */
  private static View firstBid() {
    var rules = Rules.newBuilder().setPreset("online").setTarget(1000).setBidStep(10).setRoundTo(10).setDealLimit(100);
    var seats = Collections.nCopies(3, SeatState.getDefaultInstance());
    var hand =
        List.of(Card.CARD_KS, Card.CARD_TC, Card.CARD_AC, Card.CARD_9D, Card.CARD_QH, Card.CARD_KH, Card.CARD_AH);
    return View.newBuilder()
        .setSheet(Sheet.newBuilder().setRules(rules).setDeal(1).addAllSeats(seats))
        .setSeat(2)
        .setPhase(Phase.PHASE_AUCTION)
        .setDeclarer(1)
        .setContract(100)
        .addAllHand(hand)
        .addAllPoints(List.of(0, 0, 0))
        .addHistory(Turn.newBuilder().setSeat(1).setMove(bid(100)))
        .addLegal(Move.newBuilder().setKind(MoveKind.MOVE_KIND_PASS))
        .addLegal(bid(110))
        .build();
  }

  private static Move bid(int amount) {
    return Move.newBuilder().setKind(MoveKind.MOVE_KIND_BID).setAmount(amount).build();
  }
}

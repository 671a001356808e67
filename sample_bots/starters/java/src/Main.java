// Talks to the referee, and calls choose in Bot.java for each decision. There is no need to edit this.

import arena.protocol.v1.Referee.Answer;
import arena.protocol.v1.Referee.Decision;
import arena.protocol.v1.Referee.Frame;
import arena.protocol.v1.Referee.Hello;
import arena.protocol.v1.Referee.PlayRequest;
import arena.protocol.v1.Referee.PlayResponse;
import arena.protocol.v1.Referee.Reply;
import arena.protocol.v1.RefereeServiceGrpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.StatusException;
import io.grpc.okhttp.OkHttpChannelBuilder;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

public final class Main {
  public static void main(String[] arguments) throws IOException, InterruptedException {
    String address = System.getenv("ARENA_ADDRESS");
    String token = System.getenv("ARENA_TOKEN");
    if (address == null || token == null) {
      System.err.println("ARENA_ADDRESS and ARENA_TOKEN are not set: a referee starts a bot. Try: arena bot check .");
      System.exit(2);
    }
    if (address.startsWith("unix:")) {
      System.err.println("This bot dials TCP. Enter it as a folder whose bot.toml has the line: connect = \"tcp\"");
      System.exit(2);
    }
    WarmUp.run();
    try {
      play(address, token);
    } catch (StatusException error) {
      System.err.println("cannot play with the referee at " + address + ": " + error.getStatus());
      System.exit(1);
    }
  }

  private static void play(String address, String token) throws InterruptedException, StatusException {
    var channel = OkHttpChannelBuilder.forTarget(address, InsecureChannelCredentials.create())
        .proxyDetector(target -> null) // never use a proxy
        .build();
    var stream = RefereeServiceGrpc.newBlockingV2Stub(channel).play();
    var hello = Hello.newBuilder().setProtocolVersion(1).setToken(token).setMaxDecisions(1024);
    stream.write(PlayRequest.newBuilder().setHello(hello).build());
    while (stream.hasNext()) {
      PlayResponse response = stream.read();
      stream.write(answer(response.getFrame()));
    }
  }

  /** frame.getDealResultsList() and frame.getMatchResultsList() tell how deals and matches ended. */
  static PlayRequest answer(Frame frame) {
    long start = System.nanoTime();
    long allowed = TimeUnit.MILLISECONDS.toNanos(frame.getTimeLimitMs()) / 10;
    Reply.Builder reply = Reply.newBuilder();
    for (Decision decision : frame.getDecisionsList()) {
      int index = Bot.choose(decision.getView(), decision.getSeed());
      reply.addAnswers(Answer.newBuilder().setDecisionId(decision.getId()).setMoveIndex(index));
      if (System.nanoTime() - start > allowed) {
        break; // the decisions that are left are asked again
      }
    }
    return PlayRequest.newBuilder().setReply(reply).build();
  }
}

// Talks to the referee, and calls `choose` in bot.js for each decision. There is no need to edit this.
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import loader from "@grpc/proto-loader";
import { choose } from "./bot.js";

const { ARENA_ADDRESS: address, ARENA_TOKEN: token } = process.env;
if (!address || !token) {
  console.error("ARENA_ADDRESS and ARENA_TOKEN are not set: a referee starts a bot. Try: arena bot check .");
  process.exit(2);
}

const definition = loader.loadSync("arena/protocol/v1/referee.proto", {
  includeDirs: [fileURLToPath(new URL("protos", import.meta.url))],
  longs: Number, // the referee's 64-bit numbers all fit
  enums: String,
  defaults: true,
});
const { RefereeService } = grpc.loadPackageDefinition(definition).arena.protocol.v1;
const referee = new RefereeService(address, grpc.credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
const stream = referee.play();

// frame.dealResults and frame.matchResults tell how deals and matches ended.
function answer(frame) {
  const stop = performance.now() + frame.timeLimitMs / 10;
  const answers = [];
  for (const { id, view, seed } of frame.decisions) {
    const index = choose(view, seed);
    if (!Number.isInteger(index)) throw new TypeError(`choose must return an index, not ${JSON.stringify(index)}`);
    answers.push({ decisionId: id, moveIndex: index });
    if (performance.now() > stop) break; // the decisions that are left are asked again
  }
  return { answers };
}

stream.write({ hello: { protocolVersion: 1, token, maxDecisions: 1024 } });
stream.on("data", ({ frame }) => {
  try {
    stream.write({ reply: answer(frame) });
  } catch (error) {
    console.error(error);
    process.exit(1);
  }
});
stream.on("error", (error) => {
  console.error(`the referee ended the stream: ${error.message}`);
  process.exit(1);
});
stream.on("end", () => process.exit(0));

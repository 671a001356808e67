// What stands around a guest's table: the seats to fill, the score sheet, the last trick, the headline and the clock.
"use strict";

const WARNING_SECONDS = 10;
const HEADLINES_WITHOUT_SCENE = {
  waiting: "The match begins when every seat is taken.",
  playing: "This table is full.",
  over: "This match is over.",
  closed: "This table is closed.",
};

function drawWaiting({ names, you }) {
  const items = names.map((name, seat) => {
    const occupant = name ? el("b", {}, nameTag(name)) : "free";
    return el("li", {}, occupant, seat === you && " (you)");
  });
  const [dealer, ...others] = items; // seat 0 deals first, and is listed last
  byId("seats").replaceChildren(...others, dealer);
  byId("joining").hidden = you !== null;
  byId("inviting").hidden = you === null;
}

function drawOwnSheet({ scene, names, sheet, remarks }) {
  const deals = sheet.map((scores, index) => ({ scores, remarks: remarks[index] }));
  drawSheet(byId("sheet"), names, deals, scene);
}

function drawLastTrick({ scene, names }) {
  if (!scene.last) {
    byId("last").replaceChildren("No trick has been taken yet.");
    return;
  }
  const cards = scene.last.cards.map(([seat, card]) => {
    const player = el("small", {}, fittedName(names[seat], names), seat === scene.last.winner && " ★");
    return el("div", {}, drawCard(card), player);
  });
  byId("last").replaceChildren(...cards);
}

function resultHeadline({ names, result, outcome, you }) {
  const winners = names.filter((_, seat) => result.places[seat] === 1);
  const winnersText = new Intl.ListFormat("en-GB").format(winners);
  const ending = result.fault ?? outcome ?? "";
  const verdict = result.places[you] === 1 ? "You win!" : `The match goes to ${winnersText}.`;
  const unsaved = result.saved ? "" : " The match could not be saved, so it has no replay yet. The host has been told.";
  return `${ending} ${verdict}${unsaved}`;
}

function waitingHeadline({ names, scene, away, you }) {
  const describe = (seat) => (away.includes(seat) ? `${names[seat]} (disconnected)` : names[seat]);
  const awaited = scene.turn.filter((seat) => seat !== you).map(describe);
  return awaited.length ? `Waiting for ${awaited.join(" and ")}…` : "…";
}

function headline(state, question) {
  if (state.result) return resultHeadline(state);
  if (!state.scene) return HEADLINES_WITHOUT_SCENE[state.status];
  if (state.status === "closed") return "The server has closed this table.";
  if (question && moveToConfirm) return moveToConfirm.confirm;
  const next = question?.prompt ?? state.outcome ?? waitingHeadline(state);
  return state.objection ? `${state.objection} ${next}` : next;
}

function drawClock(question, deadline) {
  const secondsLeft = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const minutes = Math.floor(secondsLeft / 60);
  const seconds = String(secondsLeft % 60).padStart(2, "0");
  byId("clock").textContent = question ? `${minutes}:${seconds}` : "";

  const isUrgent = question && secondsLeft <= WARNING_SECONDS;
  const running = `Time is running out: without a move, you ${question?.lapse}.`;
  const over = `Your time is up: unless the server has stopped too, you ${question?.lapse}.`;
  const warning = isUrgent ? (secondsLeft > 0 ? running : over) : "";
  setAlert(byId("warning"), warning);
}

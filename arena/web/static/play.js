// A guest's table: keeps the page in step with the state that the server streams, and sends what the guest does.
"use strict";

const TICK_MS = 250;
const PRESENT_MS = 15_000; // a guest who has touched the page so lately is taken to be looking at it
const tablePath = location.pathname;

let state; // from arena/web/tables/state.py
let clock; // the `seconds` that were left for the guest's move, `at` a time by performance.now()
let touchedAt = performance.now();
let answeredId; // of the question whose answer has been sent
let unconfirmedId; // the same, until the server is known to have the answer
let isConfirming = false;

const hasEnded = () => ["over", "closed"].includes(state.status);
const isAwaited = () => Boolean(state?.scene) && state.awaited.includes(state.you);
const deadline = () => (isAwaited() ? performance.now() : clock?.at) + 1000 * clock?.seconds;

function openQuestion() {
  const question = state?.question;
  return question?.id === answeredId ? undefined : question;
}

/** The guest's clock runs until the server has the move. */
const timedQuestion = () => (state?.question?.id === unconfirmedId ? state?.question : openQuestion());

/** Sends it until it arrives, or the table has moved on. The server makes a repeated move only once. */
async function makeMove({ move }) {
  const decision = state.question.id;
  const isStillAsked = () => state?.question?.id === decision;
  answeredId = decision;
  unconfirmedId = decision;
  draw();
  while (isStillAsked()) {
    const reply = await postOnce(`${tablePath}/move`, { decision, move });
    if (!isStillAsked()) return;
    if (reply) {
      unconfirmedId = undefined;
      if (!reply.ok) answeredId = undefined;
      showProblem("request", reply.ok ? "" : `Sorry: ${reply.answer.error}.`);
      draw();
      return;
    }
    showProblem("request", "Your move has not arrived yet. Sending it again…");
    await pause(RETRY_MS);
  }
}

function exitLinks() {
  const link = (href, text) => el("a", { class: "button", href }, text);
  const toLobby = link("./", "Back to the lobby");
  const hasReplay = state.status === "over" && state.result?.saved !== false;
  const toReview = state.result?.can_review ? [link(`${tablePath}/replay?ask=${state.you}`, "Find my mistakes")] : [];
  if (hasReplay) return [link(`${tablePath}/replay`, "See the replay"), ...toReview, toLobby];
  const tableIsFull = state.status === "playing" && !state.scene;
  return hasEnded() || tableIsFull ? [toLobby] : [];
}

function draw() {
  const focusedKey = document.activeElement?.dataset.key;
  const { scene, status, names, you } = state;
  const question = openQuestion();

  byId("waiting").hidden = status !== "waiting";
  byId("leave").hidden = you === null || hasEnded();
  for (const node of document.querySelectorAll("#table, .in-play")) node.hidden = !scene;
  if (status === "waiting") drawWaiting(state);
  if (scene) {
    drawTable(byId("table"), scene, names, you, cardButton);
    drawOwnSheet(state);
    drawLastTrick(state);
    drawLog(byId("log"), state.log);
  }

  byId("prompt").textContent = headline(state, question);
  const actions = question ? moveButtons(question.moves) : exitLinks();
  byId("actions").replaceChildren(...actions);
  document.body.classList.toggle("asked", Boolean(question));
  document.body.classList.toggle("seated", Boolean(scene));
  document.title = question ? "Your move · Arena" : "Table · Arena";
  restoreFocus(focusedKey);
  drawClock(timedQuestion(), deadline());
}

function onState({ seconds, ...fresh }) {
  clock = { seconds, at: performance.now() };
  showProblem("stream", "");
  if (fresh.question?.id !== state?.question?.id) {
    answeredId = undefined; // a vote that the server could not save is asked again after its restart
    forgetChoices();
    showProblem("request", "");
  }
  const hasChanged = JSON.stringify(fresh) !== JSON.stringify(state);
  state = fresh;
  if (hasChanged) draw(); // a needless redraw would close a menu under the guest's finger
  confirmSeen();
  return !hasEnded() || state.result?.saved === false;
}

/** The guest's clock starts only once the match is before their eyes. */
async function confirmSeen() {
  const isLooking = () => !document.hidden && performance.now() - touchedAt < PRESENT_MS;
  if (isConfirming) return;
  isConfirming = true;
  while (isAwaited() && isLooking() && !(await postOnce(`${tablePath}/seen`, {}))) await pause(RETRY_MS);
  isConfirming = false;
}

function onLost() {
  const isWaiting = state?.status === "waiting" && state.you !== null;
  const meanwhile = isWaiting ? "Your seat is kept for five minutes." : "";
  const stakes = state?.scene && !hasEnded() ? "Your clock runs for as long as the server does." : meanwhile;
  showProblem("stream", `The connection is lost. Trying again… ${stakes}`);
}

function onGone() {
  state = undefined; // so that the browser does not ask before it leaves the page
  location.reload();
}

async function leave() {
  const wasWaiting = !state.scene;
  isConfirming ||= wasWaiting; // so that a match which starts meanwhile does not count as seen
  const answer = await post(`${tablePath}/leave`);
  if (answer === undefined) isConfirming = false;
  else if (wasWaiting) location.assign("./");
}

function postOnSubmit(formId, action, makeBody) {
  let isSending = false;
  byId(formId).addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    await post(`${tablePath}/${action}`, makeBody());
    isSending = false;
  });
}

postOnSubmit("joining", "join", () => ({ name: byId("name").value }));
postOnSubmit("filling", "bot", () => ({ bot: byId("filling").bot.value, intent: newIntent() }));
byId("leave").addEventListener("click", () => {
  if (state.scene) byId("leaving").showModal();
  else leave();
});
byId("forfeit").addEventListener("click", leave);
byId("link").value = location.href;
byId("link").addEventListener("focus", ({ target }) => target.select());
addEventListener("beforeunload", (event) => {
  if (state?.scene && state.status === "playing") event.preventDefault();
});
for (const sign of ["pointermove", "pointerdown", "keydown"]) {
  addEventListener(sign, () => {
    touchedAt = performance.now();
    confirmSeen();
  });
}
setInterval(() => drawClock(timedQuestion(), deadline()), TICK_MS);
listen(tablePath, { onState, onLost, onGone });

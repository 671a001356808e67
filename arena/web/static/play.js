// A guest's table: keeps the page in step with the state that the server streams, and sends what the guest does.
"use strict";

const TICK_MS = 250;
const CHECK_TABLE_MS = 1000;
const RECONNECT_MS = 2000;
const tablePath = location.pathname;

let state; // from arena/web/tables/state.py
let deadline; // for the guest's move, by performance.now()
let answeredId; // of the question whose answer has been sent

const hasEnded = () => ["over", "closed"].includes(state.status);

function openQuestion() {
  const question = state?.question;
  return question?.id === answeredId ? undefined : question;
}

async function makeMove({ move }) {
  answeredId = state.question.id;
  draw();
  const answer = await post(`${tablePath}/move`, { decision: answeredId, move });
  if (answer === undefined) {
    answeredId = undefined;
    draw();
  }
}

function exitLinks() {
  const link = (href, text) => el("a", { class: "button", href }, text);
  const toLobby = link("./", "Back to the lobby");
  if (state.status === "over") return [link(`${tablePath}/replay`, "See the replay"), toLobby];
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
  document.title = question ? "Your move · Arena" : "Table · Arena";
  restoreFocus(focusedKey);
  drawClock(question, deadline);
}

function listen() {
  const source = new EventSource(`${tablePath}/events`);
  source.onopen = () => showProblem("");
  source.onmessage = ({ data }) => {
    const fresh = JSON.parse(data);
    if (fresh.question?.id !== state?.question?.id) forgetChoices();
    state = fresh;
    deadline = performance.now() + 1000 * fresh.seconds;
    if (hasEnded()) source.close();
    draw();
  };
  source.onerror = () => {
    showProblem("The connection is lost. Trying again; your seat is kept, but your clock runs.");
    if (source.readyState === EventSource.CLOSED) setTimeout(checkTable, CHECK_TABLE_MS);
  };
}

/** The stream was refused. If the table has gone meanwhile, its address says so, or leads to the replay. */
async function checkTable() {
  const response = await fetch(tablePath).catch(() => undefined);
  const hasGone = response?.redirected || response?.status === 404;
  if (hasGone) {
    state = undefined; // so that the browser does not ask before it leaves the page
    location.reload();
  } else {
    setTimeout(listen, RECONNECT_MS);
  }
}

async function leave() {
  const answer = await post(`${tablePath}/leave`);
  if (answer !== undefined && !state.scene) location.assign("./");
}

function postOnSubmit(formId, action, makeBody) {
  byId(formId).addEventListener("submit", (event) => {
    event.preventDefault();
    post(`${tablePath}/${action}`, makeBody());
  });
}

postOnSubmit("joining", "join", () => ({ name: byId("name").value }));
postOnSubmit("filling", "bot", () => ({ bot: byId("filling").bot.value }));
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
setInterval(() => drawClock(openQuestion(), deadline), TICK_MS);
listen();

// A guest's table. It offers exactly the moves that the server lists, and knows no rule.
"use strict";

const WARN_S = 10, here = location.pathname;
let state, deadline, chosenCard, chosenAmount, sentFor, byKeyboard = false;

const button = (text, click, classes) => el("button", { click, class: classes, "data-key": text }, text);
const question = () => (state.question?.id === sentFor ? undefined : state.question);

async function makeMove({ move }) {
  sentFor = state.question.id;
  draw();
  if ((await post(`${here}/move`, { decision: sentFor, move })) === undefined) {
    sentFor = undefined;
    draw();
  }
}

function cardButton(card) {
  const moves = question()?.moves.filter((move) => move.card === card) ?? [];
  const click = () => {
    chosenCard = card;
    if (moves.length === 1) return makeMove(moves[0]);
    draw();
    if (byKeyboard) byId("actions").querySelector("button").focus();
  };
  const look = moves.length ? "legal" : question()?.moves.some((move) => move.card) ? "barred" : "";
  return el("button", { click, class: `${look} ${moves.length && card === chosenCard ? "chosen" : ""}`, disabled: !moves.length && "", "data-key": card }, drawCard(card));
}

function moveButtons(moves) {
  const choices = moves.filter((move) => move.card && move.card === chosenCard).reverse();
  const amounts = moves.filter((move) => move.amount), others = moves.filter((move) => !move.card && !move.amount);
  const buttons = choices.map((move, index) => button(move.label, () => makeMove(move), !index && "primary"));
  buttons.push(...others.map((move) => button(move.label, () => makeMove(move))));
  if (amounts.length) {
    const menu = el("select", { "aria-label": "Amount", "data-key": "amount" }, amounts.map((move) => el("option", {}, move.amount)));
    menu.value = chosenAmount ?? amounts[0].amount;
    const go = button(`${amounts[0].label} ${menu.value}`, () => makeMove(amounts[menu.selectedIndex]), "primary");
    menu.addEventListener("change", () => (go.textContent = `${amounts[0].label} ${(chosenAmount = menu.value)}`));
    buttons.push(go, ...(amounts.length > 1 ? [menu] : []));
  }
  return buttons;
}

function drawWaiting() {
  byId("seats").replaceChildren(...[...state.names.keys()].map((at) => (at + 1) % state.names.length).map((seat) =>
    el("li", {}, state.names[seat] ? el("b", {}, el("bdi", {}, state.names[seat])) : "free", seat === state.you && " (you)")));
  byId("joining").hidden = state.you !== null;
  byId("inviting").hidden = state.you === null;
}

function drawSides({ scene, names, sheet, log }) {
  const row = (tag, first, cells) => el("tr", {}, el("th", {}, first), cells.map((cell) => el(tag, {}, cell)));
  byId("sheet").replaceChildren(el("table", {},
    el("thead", {}, row("th", "Deal", names.map((name) => el("bdi", {}, name)))),
    el("tbody", {}, sheet.map((scores, deal) => row("td", deal + 1, scores.map((score) => (score ? signed(score) : "·"))))),
    el("tfoot", {}, row("th", "Total", scene.totals))));
  byId("sheet").scrollTop = byId("sheet").scrollHeight;
  byId("last").replaceChildren(...(scene.last?.cards.map(([seat, card]) =>
    el("div", {}, drawCard(card), el("small", {}, el("bdi", {}, names[seat]), seat === scene.last.winner && " ★"))) ?? ["No trick has been taken yet."]));
  drawLog(byId("log"), log);
}

function headline() {
  const { names, result, scene, status, you } = state;
  if (result) {
    const winners = new Intl.ListFormat("en-GB").format(names.filter((_, seat) => result.places[seat] === 1));
    return `${result.fault ?? state.outcome ?? ""} ${result.places[you] === 1 ? "You win!" : `The match goes to ${winners}.`}`;
  }
  if (!scene) return { waiting: "The match begins when every seat is taken.", playing: "This table is full.", over: "This match is over.", closed: "This table is closed." }[status];
  if (status === "closed") return "The server has closed this table.";
  if (question()) return question().prompt;
  const others = scene.turn.filter((seat) => seat !== you).map((seat) => names[seat] + (state.away.includes(seat) ? " (disconnected)" : ""));
  return state.outcome ?? (others.length ? `Waiting for ${others.join(" and ")}…` : "…");
}

function draw() {
  const focus = document.activeElement?.dataset.key, { scene, status } = state;
  byId("waiting").hidden = status !== "waiting";
  byId("leave").hidden = state.you === null || !["waiting", "playing"].includes(status);
  for (const node of [byId("table"), ...document.querySelectorAll(".in-play")]) node.hidden = !scene;
  if (status === "waiting") drawWaiting();
  if (scene) {
    drawTable(byId("table"), scene, state.names, state.you, cardButton);
    drawSides(state);
  }
  byId("prompt").textContent = headline();
  const links = [status === "over" && el("a", { class: "button", href: `${here}/replay` }, "See the replay"), el("a", { class: "button", href: "/play/" }, "Back to the lobby")];
  const ended = ["over", "closed"].includes(status) || (status === "playing" && !scene);
  byId("actions").replaceChildren(...(question() ? moveButtons(question().moves) : ended ? links.filter(Boolean) : []));
  document.body.classList.toggle("asked", Boolean(question()));
  document.title = `${question() ? "Your move" : "Table"} · Arena`;
  const stops = choices();
  if (byKeyboard && document.activeElement === document.body) (stops.find((node) => node.dataset.key === focus) ?? stops[0])?.focus({ preventScroll: true });
  tick();
}

const choices = () => [...document.querySelectorAll("#table button:enabled, #actions [data-key]")];

function tick() {
  const asked = state && question(), left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  byId("clock").textContent = asked ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "";
  const warning = asked && left <= WARN_S ? `Time is running out: without a move, you ${asked.lapse}.` : "";
  if (byId("warning").textContent !== warning) byId("warning").textContent = warning;
  byId("warning").hidden = !warning;
}

function listen() {
  const source = new EventSource(`${here}/events`);
  source.onopen = () => showProblem("");
  source.onmessage = ({ data }) => {
    const fresh = JSON.parse(data);
    if (fresh.question?.id !== state?.question?.id) chosenCard = chosenAmount = undefined;
    [state, deadline] = [fresh, performance.now() + 1000 * fresh.seconds];
    if (["over", "closed"].includes(state.status)) source.close();
    draw();
  };
  source.onerror = () => {
    showProblem("The connection is lost. Trying again; your seat is kept, but your clock runs.");
    if (source.readyState === EventSource.CLOSED) setTimeout(lookAgain, 1000);
  };
}

/** The stream was refused. If the table has gone meanwhile, its address says so, or leads to the replay. */
async function lookAgain() {
  const response = await fetch(here).catch(() => undefined);
  if (!response?.redirected && response?.status !== 404) return setTimeout(listen, 2000);
  state = undefined;
  location.reload();
}

async function leave() {
  if ((await post(`${here}/leave`)) !== undefined && !state.scene) location.assign("/play/");
}

function onSubmit(id, path, body) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    post(`${here}/${path}`, body());
  });
}

onSubmit("joining", "join", () => ({ name: byId("name").value }));
onSubmit("filling", "bot", () => ({ bot: byId("filling").bot.value }));
byId("leave").addEventListener("click", () => (state.scene ? byId("leaving").showModal() : leave()));
byId("forfeit").addEventListener("click", leave);
byId("link").value = location.href;
byId("link").addEventListener("focus", ({ target }) => target.select());
addEventListener("beforeunload", (event) => {
  if (state?.scene && state.status === "playing") event.preventDefault();
});
addEventListener("pointerdown", () => (byKeyboard = false));
addEventListener("keydown", (event) => {
  byKeyboard = true;
  // Focus follows the play, so a held key would make one move after another.
  if (event.repeat && ["Enter", " "].includes(event.key) && event.target.matches("button")) event.preventDefault();
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key], stops = choices();
  if (!way || !stops.length || event.altKey || event.target.matches("input, dialog *")) return;
  event.preventDefault();
  const at = stops.indexOf(document.activeElement);
  stops.at(at < 0 ? Math.min(way, 0) : (at + way) % stops.length).focus();
});
setInterval(tick, 250);
listen();

// The replay's controls. The address holds the position, as in #deal=3&move=12&seat=1.
"use strict";

const slider = byId("position");
const chooser = byId("seat");
const dealField = byId("deal");
const playButton = byId("play");

const MOVE_MS = 1000; // at speed 1
const DEAL_END_MS = 3000; // time to read how it ended
const KEYS = {
  ArrowLeft: ["move", -1],
  ArrowRight: ["move", 1],
  ArrowUp: ["trick", -1],
  ArrowDown: ["trick", 1],
  PageUp: ["deal", -1],
  PageDown: ["deal", 1],
};

let at = null; // the position on show: { deal, frames, index, seat }
let wishes = 0; // counts calls of `show`, so that a deal that loads slowly cannot undo a later choice
let playing = false;
let timer = null;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const viewer = () => (chooser.value === "" ? null : Number(chooser.value));
const endsDeal = () => at.index === at.frames.length - 1;
const endsMatch = () => endsDeal() && at.deal.deal === replay.deal_count;
const firstFrame = () => 0;
const lastFrame = (frames) => frames.length - 1;

function addressOf(dealNumber, move = 1) {
  const seatPart = viewer() === null ? "" : `&seat=${viewer()}`;
  return `#deal=${dealNumber}&move=${move}${seatPart}`;
}

function writeAddress() {
  history.replaceState(null, "", addressOf(at.deal.deal, at.frames[at.index].move));
}

/** `pick` is given the deal's frames, and returns the index of one. */
async function show(dealNumber, pick) {
  const number = clamp(dealNumber, 1, replay.deal_count);
  const wish = ++wishes;
  clearTimeout(timer);
  if (!dealOf(number)) await loadDeal(number);
  if (wish !== wishes) return;
  const deal = dealOf(number);
  byId("trouble").textContent = deal ? "" : `Deal ${number} could not be loaded. Check the connection, and try again.`;
  if (!deal) return pause();

  const seat = viewer();
  const frames = framesOf(deal, seat);
  if (deal !== at?.deal || seat !== at.seat) {
    drawLinkedSheet(deal, addressOf);
    dealField.value = number;
  }
  at = { deal, frames, index: clamp(pick(frames), 0, lastFrame(frames)), seat };
  drawPosition(at);
  slider.max = lastFrame(frames);
  slider.value = at.index;
  if (playing && !endsMatch()) awaitNextMove();
  else pause();
}

function go(unit, way) {
  const number = at.deal.deal;
  const isFirstDeal = number === 1;
  const isLastDeal = number === replay.deal_count;
  if (unit === "deal") {
    if (way > 0) return show(number + 1, isLastDeal ? lastFrame : firstFrame);
    return show(at.index > 0 ? number : number - 1, firstFrame);
  }
  if (way > 0 && endsDeal() && !isLastDeal) return show(number + 1, firstFrame);
  if (way < 0 && at.index === 0 && !isFirstDeal) return show(number - 1, lastFrame);
  const isStop = ({ scene }) => unit === "move" || (scene.last && !scene.trick.length);
  let index = at.index + way;
  while (at.frames[index] && !isStop(at.frames[index])) index += way;
  return show(number, () => index);
}

function awaitNextMove() {
  const wait = endsDeal() ? DEAL_END_MS : MOVE_MS;
  timer = setTimeout(() => go("move", 1), wait / Number(byId("speed").value));
}

function play() {
  playing = true;
  playButton.textContent = "Pause";
  if (endsMatch()) show(1, firstFrame);
  else go("move", 1);
}

/** The address is written only at rest, because browsers limit how often it may change. */
function pause() {
  playing = false;
  playButton.textContent = "Play";
  clearTimeout(timer);
  if (at) writeAddress();
}

function changeSeat() {
  const { step } = at.frames[at.index];
  show(at.deal.deal, (frames) => frames.findLastIndex((frame) => frame.step <= step));
}

async function followAddress() {
  if (at && location.hash === "#main") return writeAddress();
  const wanted = new URLSearchParams(location.hash.slice(1));
  chooser.value = wanted.get("seat") ?? "";
  chooser.selectedIndex = Math.max(0, chooser.selectedIndex);
  const deal = parseInt(wanted.get("deal"), 10) || 1;
  const move = parseInt(wanted.get("move"), 10) || 1;
  if (!at && deal > replay.part_size) show(1, firstFrame); // the controls need a position, even if the deal never comes
  await show(deal, (frames) => frames.findLastIndex((frame) => frame.move <= move));
}

function onKey(event) {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || target === dealField) return;
  const isSideways = key === "ArrowLeft" || key === "ArrowRight";
  if (target.matches(".log, .sheet") && !isSideways) return; // the other keys scroll it
  if (key in KEYS) go(...KEYS[key]);
  else if (key === "Home") show(1, firstFrame);
  else if (key === "End") show(replay.deal_count, lastFrame);
  else if (key === " " && !target.matches("button, select")) playButton.click();
  else return;
  event.preventDefault();
  if (target.matches("select")) target.blur(); // some browsers change the choice in spite of `preventDefault`
}

slider.addEventListener("input", () => show(at.deal.deal, () => slider.valueAsNumber));
chooser.addEventListener("change", changeSeat);
dealField.addEventListener("change", () => show(parseInt(dealField.value, 10) || at.deal.deal, firstFrame));
dealField.addEventListener("keydown", (event) => event.key === "Enter" && dealField.blur());
dealField.addEventListener("blur", () => (dealField.value = at.deal.deal));
playButton.addEventListener("click", () => (playing ? pause() : play()));
for (const button of document.querySelectorAll("[data-unit]")) {
  button.addEventListener("click", () => go(button.dataset.unit, Number(button.dataset.way)));
}
addEventListener("hashchange", followAddress);
addEventListener("keydown", onKey);
followAddress();

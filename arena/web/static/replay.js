// The replay's controls. The address holds the position, as in #deal=3&move=12&seat=1.
"use strict";

const slider = byId("position");
const chooser = byId("seat");
const dealField = byId("deal");
const playButton = byId("play");

const MOVE_MS = 1000; // at speed 1
const DEAL_END_MS = 3000; // time to read how it ended
const USUAL_FRAMES = 45; // in a seat's view, the slider's length must not tell that the deal ends early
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
let addressTimer = null;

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
  try {
    history.replaceState(null, "", addressOf(at.deal.deal, at.frames[at.index].move));
  } catch {
    clearTimeout(addressTimer); // Safari allows only so many changes in a while
    addressTimer = setTimeout(writeAddress, MOVE_MS);
  }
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
  const index = clamp(pick(frames), 0, lastFrame(frames));
  const ends = index === lastFrame(frames);
  if (deal !== at?.deal || seat !== at.seat || (seat !== null && ends !== endsDeal())) {
    drawLinkedSheet(deal, { seat, ends }, addressOf);
    dealField.value = number;
  }
  at = { deal, frames, index, seat };
  drawPosition(at);
  slider.max = seat === null ? lastFrame(frames) : Math.max(USUAL_FRAMES, lastFrame(frames));
  slider.value = at.index;
  writeAddress();
  if (playing && !endsMatch()) awaitNextMove();
  else pause();
}

/** Shows the position in which the move was chosen. */
function goToMistake(way) {
  const mistake = showsReview(viewer()) && mistakeFrom(at, way);
  if (!mistake) return;
  pause();
  show(mistake.deal, (frames) => frames.findLastIndex((frame) => frame.step < mistake.step));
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

function pause() {
  playing = false;
  playButton.textContent = "Play";
  clearTimeout(timer);
}

function changeSeat() {
  const { step } = at.frames[at.index];
  show(at.deal.deal, (frames) => frames.findLastIndex((frame) => frame.step <= step));
}

async function followAddress() {
  if (at && location.hash === "#main") return writeAddress();
  pause();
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
  else if (key === "n" || key === "p") goToMistake(key === "n" ? 1 : -1);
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
for (const button of document.querySelectorAll("[data-mistake]")) {
  button.addEventListener("click", () => goToMistake(Number(button.dataset.mistake)));
}
// A button that was clicked must not keep the focus, or the space bar would press it again.
addEventListener("click", ({ detail, target }) => detail > 0 && target.closest("button")?.blur());
byId("sheet").addEventListener("click", ({ target }) => {
  if (target.closest("a")) byId("table").scrollIntoView({ block: "nearest" });
});
addEventListener("pageshow", ({ persisted }) => persisted && followAddress());
addEventListener("hashchange", followAddress);
addEventListener("keydown", onKey);
followAddress();

// The replay viewer. The address holds the position, as in #deal=3&move=12&seat=1.
"use strict";

const { names, target, deals } = JSON.parse(document.getElementById("replay").textContent);
const slider = document.getElementById("position");
const chooser = document.getElementById("seat");
const lastStep = deals.reduce((count, deal) => count + deal.steps.length, 0) - 1;

// Each seat's total before the first deal, and after each.
const totals = [deals[0].totals];
for (const deal of deals.filter((each) => each.scores)) {
  totals.push(deal.totals.map((total, seat) => total + deal.scores[seat]));
}

const endsTrick = (step) => step.last && !step.trick.length;
const STOPS = {
  move: () => true,
  trick: (step) => step.move === 1 || step.ends || endsTrick(step),
  deal: (step) => step.move === 1,
};
const KEYS = {
  ArrowLeft: ["move", -1],
  ArrowRight: ["move", 1],
  ArrowUp: ["trick", -1],
  ArrowDown: ["trick", 1],
  PageUp: ["deal", -1],
  PageDown: ["deal", 1],
};
let at = 0;

const viewer = () => (chooser.value === "" ? null : Number(chooser.value));

/** The scene after each move, as `seat` saw it, or for null with all hands open. See arena/web/results/replay.py. */
function addUp(seat) {
  return deals.flatMap(({ steps, ...heading }) => {
    let scene = heading;
    return steps.map((step, index) => {
      const own = seat === null ? {} : step.seats[seat];
      scene = { ...scene, ...step.all, ...own, move: index + 1, ends: index === steps.length - 1 };
      return scene;
    });
  });
}

const addedUp = new Map();
function scenes() {
  const seat = viewer();
  if (!addedUp.has(seat)) addedUp.set(seat, addUp(seat));
  return addedUp.get(seat);
}

function logOf(dealSoFar) {
  return dealSoFar.flatMap((step) => {
    const beginsTrick = step.trick.length === 1;
    return step.lines.map(([seat, words]) => [names[seat], words, beginsTrick]);
  });
}

function show(index) {
  at = Math.max(0, Math.min(lastStep, index));
  const seat = viewer();
  const step = scenes()[at];
  const scored = step.ends && step.scores;
  const dealsScored = scored ? step.deal : step.deal - 1;
  const standing = { totals: totals[dealsScored], marks: scored ? step.marks_after : step.marks };
  drawTable(document.getElementById("table"), { ...step, ...standing }, names, seat ?? 0);
  drawSheet(document.getElementById("sheet"), names, deals.slice(0, dealsScored), standing);
  const lines = logOf(scenes().slice(at - step.move + 1, at + 1));
  if (scored) {
    const scores = names.map((name, each) => `${name} ${signed(step.scores[each])}`);
    const why = step.remarks.map(([name, words]) => `${name}: ${words}`);
    lines.push(["", [scores.join(", "), ...why].join(". "), true]);
  }
  drawLog(document.getElementById("log"), lines);
  drawChart(document.getElementById("chart"), totals, names, target, dealsScored);
  document.getElementById("spoken").textContent = lines.at(-1).slice(0, 2).join(" ");
  slider.value = at;
  const seatPart = seat === null ? "" : `&seat=${seat}`;
  history.replaceState(null, "", `#deal=${step.deal}&move=${step.move}${seatPart}`);
}

/** Passes over the moves of which the chosen seat saw nothing. */
function go(unit, way) {
  const steps = scenes();
  const isStop = (step) => STOPS[unit](step) && step.lines.length > 0;
  let index = at + way;
  while (steps[index] && !isStop(steps[index])) index += way;
  show(index);
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  if (location.hash === "#main") return show(at);
  chooser.value = wanted.get("seat") ?? "";
  chooser.selectedIndex = Math.max(0, chooser.selectedIndex);
  const deal = Number(wanted.get("deal"));
  const move = Number(wanted.get("move") ?? 1);
  show(scenes().findIndex((step) => step.deal === deal && step.move === move));
}

slider.max = lastStep;
slider.addEventListener("input", () => show(Number(slider.value)));
chooser.addEventListener("change", () => show(at));
for (const button of document.querySelectorAll("[data-unit]")) {
  button.addEventListener("click", () => go(button.dataset.unit, Number(button.dataset.way)));
}
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, .log, .sheet")) return;
  if (event.key in KEYS) go(...KEYS[event.key]);
  else if (event.key === "Home" || event.key === "End") show(event.key === "Home" ? 0 : Infinity);
  else return;
  event.preventDefault();
});
followAddress();

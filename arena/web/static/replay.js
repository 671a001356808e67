// The replay viewer. The address holds the position, as in #deal=3&move=12&seat=1.
"use strict";

const { names, target, deals } = JSON.parse(document.getElementById("replay").textContent);
const slider = document.getElementById("position"), chooser = document.getElementById("seat");
const steps = deals.flatMap(({ steps: changes, ...deal }) => {
  let scene = deal;
  return changes.map((change, index) => (scene = { ...scene, ...change, move: index + 1, ends: index === changes.length - 1 }));
});
const totals = [deals[0].totals, ...deals.filter((deal) => deal.scores).map((deal) => deal.totals.map((total, seat) => total + deal.scores[seat]))];
const endsTrick = (step) => step.last && !step.trick.length;
const STOPS = { move: () => true, trick: (step) => step.move === 1 || step.ends || endsTrick(step), deal: (step) => step.move === 1 };
const KEYS = { ArrowLeft: ["move", -1], ArrowRight: ["move", 1], ArrowUp: ["trick", -1], ArrowDown: ["trick", 1], PageUp: ["deal", -1], PageDown: ["deal", 1] };
let at = 0;

const viewer = () => (chooser.value === "" ? null : Number(chooser.value));
const wordsOf = (step) => (viewer() === null || !step.knowers || step.knowers.includes(viewer()) ? step.words : step.rumour);
const hide = (cards) => cards.replace(/\S\S/g, "??");

function seenBy(seat, step) {
  const sees = (other) => other === seat || (step.shown && other === step.declarer);
  return {
    ...step,
    hands: step.hands.map((hand, other) => (sees(other) ? hand : hide(hand))),
    talon: step.seesTalon.includes(seat) ? step.talon : hide(step.talon),
    said: step.said.map((word, other) => (word === "keep" && other !== seat ? "" : word)),
  };
}

function show(index) {
  at = Math.max(0, Math.min(steps.length - 1, index));
  const step = steps[at], seat = viewer(), scored = step.ends && step.scores;
  const scene = { ...(seat === null ? step : seenBy(seat, step)), totals: totals[step.deal - (scored ? 0 : 1)] };
  drawTable(document.getElementById("table"), scene, names, seat ?? 0);
  const lines = steps.slice(at - step.move + 1, at + 1).filter(wordsOf).map((each) => [names[each.by], wordsOf(each), each.trick.length === 1]);
  if (scored) lines.push(["", names.map((name, each) => `${name} ${signed(step.scores[each])}`).join(", "), true]);
  drawLog(document.getElementById("log"), lines);
  drawChart(document.getElementById("chart"), totals, names, target, step.deal - (scored ? 0 : 1));
  document.getElementById("spoken").textContent = lines.at(-1).slice(0, 2).join(" ");
  slider.value = at;
  history.replaceState(null, "", `#deal=${step.deal}&move=${step.move}${seat === null ? "" : `&seat=${seat}`}`);
}

function go(unit, way) {
  let index = at + way;
  while (steps[index] && !(STOPS[unit](steps[index]) && wordsOf(steps[index]))) index += way;
  show(index);
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  if (location.hash === "#main") return show(at);
  chooser.value = wanted.get("seat") ?? "";
  chooser.selectedIndex = Math.max(0, chooser.selectedIndex);
  show(steps.findIndex((step) => step.deal === Number(wanted.get("deal")) && step.move === Number(wanted.get("move") ?? 1)));
}

slider.max = steps.length - 1;
slider.addEventListener("input", () => show(Number(slider.value)));
chooser.addEventListener("change", () => show(at));
for (const button of document.querySelectorAll("[data-unit]")) button.addEventListener("click", () => go(button.dataset.unit, Number(button.dataset.way)));
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, .log")) return;
  if (event.key in KEYS) go(...KEYS[event.key]);
  else if (event.key === "Home" || event.key === "End") show(event.key === "Home" ? 0 : Infinity);
  else return;
  event.preventDefault();
});
followAddress();

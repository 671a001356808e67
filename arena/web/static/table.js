// Draws a scene from arena/web/scene.py. It knows no rule of the game.
"use strict";

const PLACES = { 2: ["bottom", "top"], 3: ["bottom", "left", "right"], 4: ["bottom", "left", "top", "right"] };
const split = (cards) => (cards ? cards.split(" ") : []);

/** `wrap` may replace each card of the bottom seat, say with a button. */
function drawTable(node, scene, names, bottom, wrap) {
  const place = (seat) => PLACES[names.length][(seat - bottom + names.length) % names.length];
  const trump = Object.values(SUITS).find((suit) => suit.name === scene.trump);
  const facts = el("div", { class: "facts" },
    el("span", {}, el("b", {}, `Deal ${scene.deal}`), ` · ${scene.phase}`),
    el("span", {}, scene.bidding ? "Highest bid " : "Contract ", el("b", {}, scene.contract)),
    el("span", {}, "Trumps ", el("b", {}, trump ? `${trump.sign} ${trump.name}` : "none")));
  const seats = names.map((name, seat) => drawSeat(scene, seat, name, place(seat), seat === bottom && wrap));
  node.replaceChildren(facts, ...seats, drawCentre(scene, names, place));
}

function drawHand(cards, wrap) {
  const hand = el("div", { class: "hand" }, cards.map((card) => (wrap ? wrap(card) : el("span", {}, drawCard(card)))));
  if (cards.length && cards.every((card) => card === "??")) {
    hand.role = "img";
    hand.ariaLabel = `${cards.length} cards face down`;
  }
  return hand;
}

function drawSeat(scene, seat, name, place, wrap) {
  const active = scene.active.includes(seat), declares = seat === scene.declarer && !scene.bidding;
  const role = !active ? "sits out" : declares ? `${scene.points[seat]} of ${scene.contract}` : scene.bidding ? seat === scene.dealer && "dealer" : `took ${scene.points[seat]}`;
  const plate = el("div", { class: "plate" },
    el("b", {}, el("bdi", {}, name)),
    el("span", { class: "of" }, "total "),
    [`${scene.totals[seat]}`, role].filter(Boolean).join(" · "),
    scene.said[seat] && el("span", { class: "said" }, scene.said[seat]));
  const cards = split(scene.hands[seat]);
  const node = el("div", { class: `seat ${place} ${scene.turn.includes(seat) ? "turn" : ""}`, "data-seat": seat }, plate, drawHand(cards, wrap));
  node.style.setProperty("--held", Math.max(cards.length, 2));
  return node;
}

function drawCentre(scene, names, place) {
  const caption = (text) => el("div", { class: "caption" }, text);
  if (scene.talon) return el("div", { class: "centre" }, drawHand(split(scene.talon)), caption(scene.bidding ? "Talon" : `${names[scene.declarer]} took the talon`));
  const taken = !scene.trick.length && scene.last;
  const cards = (taken ? taken.cards : scene.trick).map(([seat, card]) => drawCard(card, `${place(seat)} ${taken && seat !== taken.winner ? "lost" : ""}`));
  return el("div", { class: "centre" }, cards, taken && caption(`Trick to ${names[taken.winner]}`));
}

/** `lines` are [who, words, whether a gap goes before]. */
function drawLog(node, lines) {
  node.replaceChildren(...lines.map(([who, words, gap]) => el("li", { class: gap && "break" }, who && el("b", {}, el("bdi", {}, who), " "), words)));
  node.scrollTop = node.scrollHeight;
}

/** `totals` holds each seat's total before the first deal and after each; `now` indexes it. */
function drawChart(node, totals, names, target, now) {
  const low = Math.min(0, ...totals.flat()), high = Math.max(target, ...totals.flat());
  const x = (deal) => 42 + (222 * deal) / Math.max(totals.length - 1, 1), y = (total) => 140 - (130 * (total - low)) / (high - low);
  const marks = [0, target, ...(y(low) - y(0) > 14 ? [low] : [])].filter((total) => total !== target || y(0) - y(target) > 12);
  const chart = el("svg", { viewBox: "0 0 270 162", role: "img", "aria-label": "Each seat's total, deal by deal" },
    marks.flatMap((total) => [el("line", { class: "grid", x1: 42, x2: 264, y1: y(total), y2: y(total) }), el("text", { x: 38, y: y(total) + 4, "text-anchor": "end" }, total)]),
    el("line", { class: "now", x1: x(now), x2: x(now), y1: 6, y2: 144 }),
    el("text", { x: 264, y: 158, "text-anchor": "end" }, `${totals.length - 1} deals`),
    names.map((_, seat) => el("polyline", { class: `line line${seat}`, points: totals.map((row, deal) => `${x(deal)},${y(row[seat])}`).join(" ") })));
  const legend = names.flatMap((name, seat) => [
    el("svg", { height: 10, "aria-hidden": true }, el("line", { class: `line line${seat}`, x1: 0, x2: 34, y1: 5, y2: 5 })),
    el("bdi", {}, name), el("b", {}, totals[now][seat])]);
  node.replaceChildren(chart, el("div", { class: "legend" }, legend));
}

const signed = (score) => (score > 0 ? `+${score}` : `${score}`);

// Draws a scene from arena/web/scene.py. It knows no rule of the game.
"use strict";

const PLACES = { 2: ["bottom", "top"], 3: ["bottom", "left", "right"], 4: ["bottom", "left", "top", "right"] };
const ASIDE_IN_WORDS = "The other talon and the discards lie aside, and go to whoever takes the last trick.";
const shortCardName = (card) => card[0].replace("T", "10") + SUITS[card[1]].sign;
const split = (cards) => (cards ? cards.split(" ") : []);
const nameTag = (name) => el("bdi", {}, name); // a right-to-left name must not reorder the words around it

/** Where `name` parts from each other name that begins alike, moved back to a word's start if that is near. */
function forksOf(letters, names) {
  const forks = names.map((other) => {
    const others = [...other];
    const fork = letters.findIndex((letter, index) => letter !== others[index]);
    const wordStart = letters.slice(0, Math.max(fork, 0)).findLastIndex((letter) => " -_.".includes(letter)) + 1;
    return fork - wordStart <= 2 ? wordStart : fork;
  });
  const inOrder = forks.filter((fork) => fork > 3).sort((a, b) => a - b);
  // A piece has a least width, so one of a letter or two would leave a gap.
  return inOrder.filter((fork, index) => index === 0 || fork - inOrder[index - 1] > 2);
}

/** A name for a narrow place. Each piece is cut short by itself, so what tells it from the other `names` stays. */
function fittedName(name, names) {
  const letters = [...name];
  const starts = [0, ...forksOf(letters, names)];
  const pieces = starts.map((start, index) => el("span", {}, letters.slice(start, starts[index + 1]).join("")));
  return el("bdi", { class: "fitted", title: name }, pieces);
}

/** `wrap` may replace each card of the bottom seat, say with a button. */
function drawTable(node, scene, names, bottom, wrap) {
  const count = names.length;
  const placeOf = (seat) => PLACES[count][(seat - bottom + count) % count];
  const seats = names.map((name, seat) => drawSeat(scene, seat, fittedName(name, names), placeOf(seat), seat === bottom && wrap));
  const centre = scene.talon ? drawTalon(scene, names) : drawTrick(scene, names, placeOf);
  if (scene.ending) centre.push(el("div", { class: "ending" }, nameTag(scene.ending[0]), ` ${scene.ending[1]}.`));
  node.replaceChildren(drawFacts(scene), ...seats, el("div", { class: "centre" }, centre));
  if (scene.aside) node.append(el("div", { class: "aside", title: ASIDE_IN_WORDS }, drawHand(split(scene.aside)), "Aside"));
}

function drawFacts(scene) {
  const trump = Object.values(SUITS).find((suit) => suit.name === scene.trump);
  const trumpText = trump ? `${trump.sign} ${trump.name}` : "none";
  return el("div", { class: "facts" },
    el("span", {}, el("b", {}, `Deal ${scene.deal}`), ` · ${scene.phase}`),
    el("span", {}, scene.bidding ? "Highest bid " : "Contract ", el("b", {}, scene.contract)),
    el("span", {}, "Trumps ", el("b", {}, trumpText)));
}

function drawHand(cards, wrap) {
  const drawOne = wrap || ((card) => el("span", {}, drawCard(card)));
  const hand = el("div", { class: "hand" }, cards.map((card) => drawOne(card)));
  if (cards.length && cards.every((card) => card === FACE_DOWN)) {
    hand.role = "img";
    hand.ariaLabel = `${cards.length} cards face down`;
  }
  return hand;
}

function seatRole(scene, seat) {
  if (!scene.active.includes(seat)) return "sits out";
  if (scene.bidding) return seat === scene.dealer ? "dealer" : "";
  if (scene.ending && scene.talon) return ""; // the deal ended before a card was played
  if (seat === scene.declarer) return `${scene.points[seat]} of ${scene.contract}`;
  return `took ${scene.points[seat]}`;
}

function drawSeat(scene, seat, name, place, wrap) {
  const role = seatRole(scene, seat);
  const total = scene.totals[seat];
  const said = scene.said[seat];
  const plate = el("div", { class: "plate" },
    el("b", {}, name),
    el("span", { class: "of" }, "total "),
    role ? `${total} · ${role}` : `${total}`,
    scene.marks[seat] && el("span", { class: "marks" }, scene.marks[seat]),
    said && el("span", { class: "said" }, said));
  const cards = split(scene.hands[seat]);
  const turn = scene.turn.includes(seat) ? "turn" : "";
  const node = el("div", { class: `seat ${place} ${turn}`, "data-seat": seat }, plate, drawHand(cards, wrap));
  node.style.setProperty("--held", Math.max(cards.length, 2));
  return node;
}

const drawCaption = (...words) => el("div", { class: "caption" }, ...words);

function drawCardName(card) {
  const suit = SUITS[card[1]];
  const attributes = { class: suit.red && "red", role: "img", "aria-label": cardName(card) };
  return el("b", attributes, shortCardName(card));
}

/** After the auction its cards are in the declarer's hand, so here they are only named. */
function drawTalon(scene, names) {
  const cards = split(scene.talon);
  if (scene.bidding) return [drawHand(cards), drawCaption("Talon")];
  const named = cards.filter((card) => card !== FACE_DOWN).map(drawCardName);
  const caption = drawCaption(fittedName(names[scene.declarer], names), " took the talon");
  return [el("div", { class: "taken" }, named), caption];
}

/** A trick that has been taken stays on the table until the next lead. */
function drawTrick(scene, names, placeOf) {
  if (scene.trick.length || !scene.last) return scene.trick.map(([seat, card]) => drawCard(card, placeOf(seat)));
  const { cards, winner } = scene.last;
  const drawn = cards.map(([seat, card]) => drawCard(card, `${placeOf(seat)} ${seat === winner ? "" : "lost"}`));
  return [...drawn, drawCaption("Trick to ", fittedName(names[winner], names))];
}

/** `lines` are [who, words, whether a gap goes before]. */
function drawLog(node, lines) {
  const items = lines.map(([who, words, gap]) => {
    const speaker = who && el("b", {}, nameTag(who), " ");
    return el("li", { class: gap && "break" }, speaker, words);
  });
  redrawScrolled(node, items);
}

/** It goes to its end if there is news, and otherwise stays where the reader has put it. */
function redrawScrolled(node, children) {
  const { scrollTop, textContent } = node;
  node.replaceChildren(...children);
  node.scrollTop = node.textContent === textContent ? scrollTop : node.scrollHeight;
}

const PLOT = { left: 42, right: 264, top: 10, bottom: 140 }; // within the chart's view box

/** Each of `course`, and the last argument for the present, is a number of deals and the seats' totals after them. */
function drawChart(node, course, names, target, [now, totalsNow]) {
  const [deals] = course.at(-1);
  const totals = course.map(([, row]) => row);
  const low = Math.min(0, ...totals.flat());
  const high = Math.max(target, ...totals.flat());
  const x = (deal) => PLOT.left + ((PLOT.right - PLOT.left) * deal) / Math.max(deals, 1);
  const y = (total) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (total - low)) / (high - low);

  // A mark is left out where its label would run into that of zero.
  const marks = [0];
  if (y(0) - y(target) > 12) marks.push(target);
  if (y(low) - y(0) > 14) marks.push(low);
  const grid = marks.flatMap((total) => [
    el("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y(total), y2: y(total) }),
    el("text", { x: PLOT.left - 4, y: y(total) + 4, "text-anchor": "end" }, total),
  ]);
  const curves = names.map((_, seat) => {
    const points = course.map(([deal, row]) => `${x(deal)},${y(row[seat])}`);
    return el("polyline", { class: `line line${seat}`, points: points.join(" ") });
  });
  const chart = el("svg", { viewBox: "0 0 270 162", role: "img", "aria-label": "Each seat's total, deal by deal" },
    grid,
    el("line", { class: "now", x1: x(now), x2: x(now), y1: PLOT.top - 4, y2: PLOT.bottom + 4 }),
    el("text", { x: PLOT.right, y: PLOT.bottom + 18, "text-anchor": "end" }, deals === 1 ? "1 deal" : `${deals} deals`),
    curves);
  node.replaceChildren(chart, drawLegend(names, totalsNow));
}

function drawLegend(names, totals) {
  const entries = names.flatMap((name, seat) => {
    const line = el("line", { class: `line line${seat}`, x1: 0, x2: 34, y1: 5, y2: 5 });
    const sample = el("svg", { height: 10, "aria-hidden": true }, line);
    return [sample, nameTag(name), el("b", {}, totals[seat])];
  });
  return el("div", { class: "legend" }, entries);
}

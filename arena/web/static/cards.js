// Playing cards as SVG, and a helper that builds elements without ever parsing text as markup.
"use strict";

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "circle", "line", "polyline", "text"]);

function el(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const STEM = "c-1 12-5 20-13 27h36c-8-7-12-15-13-27";
const SUITS = {
  S: { name: "spades", sign: "♠", path: `M50 2C34 26 6 40 6 60c0 12 9 20 20 20 8 0 15-4 19-10${STEM} 4 6 11 10 19 10 11 0 20-8 20-20C94 40 66 26 50 2z` },
  C: { name: "clubs", sign: "♣", path: `M50 4a21 21 0 0 0-17 34A22 22 0 1 0 45 70${STEM}a22 22 0 1 0 12-32A21 21 0 0 0 50 4z` },
  D: { name: "diamonds", sign: "♦", red: true, path: "M50 2Q66 28 88 50 66 72 50 98 34 72 12 50 34 28 50 2z" },
  H: { name: "hearts", sign: "♥", red: true, path: "M50 92C20 66 4 50 4 30 4 16 15 6 28 6c10 0 18 6 22 15C54 12 62 6 72 6c13 0 24 10 24 24 0 20-16 36-46 62z" },
};
const RANKS = { 9: "nine", J: "jack", Q: "queen", K: "king", T: "ten", A: "ace" };
const HATS = {
  K: "M39 38l-2-14 8 6 5-9 5 9 8-6-2 14z",
  Q: "M40 38l-1-9 6 3 5-7 5 7 6-3-1 9z",
  J: "M37 39q0-11 14-11 8 0 11 5l6-9q1 11-5 15z",
};
const GOLD = "#e0a526";

const cardName = (card) => (card === "??" ? "a card face down" : `${RANKS[card[0]]} of ${SUITS[card[1]].name}`);

function pip(suit, x, y, size) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  return el("path", { d: suit.path, fill: "currentColor", transform });
}

function courtFigure(rank, suit) {
  return [
    el("path", { d: rank === "Q" ? "M40 37q-8 12-5 23h30q3-11-5-23z" : "M39 37q-4 9-1 15h24q3-6-1-15z", fill: "#7a4a21" }),
    el("path", { d: "M30 70q1-14 14-16h12q13 2 14 16z", fill: suit.red ? "#c4262e" : "#27477d" }),
    el("path", { d: "M42 54l8 13 8-13zM30 68h40v2H30z", fill: GOLD }),
    el("circle", { cx: 50, cy: 45, r: 9, fill: "#f7dcbc" }),
    el("path", { d: "M46 44v.1M54 44v.1M48 50h4", stroke: "#3a2413", "stroke-width": 1.7, "stroke-linecap": "round" }),
    rank === "K" && el("path", { d: "M42 49q8 6 16 0-1 10-8 13-7-3-8-13z", fill: "#d9d4c7" }),
    el("path", { d: HATS[rank], fill: rank === "J" ? "currentColor" : GOLD }),
  ];
}

function cardFace(card) {
  const rank = card[0], suit = SUITS[card[1]], court = rank in HATS;
  const half = () => [
    el("text", { x: 16, y: 28, "text-anchor": "middle", ...(rank === "T" && { textLength: 27, lengthAdjust: "spacingAndGlyphs" }) }, rank === "T" ? "10" : rank),
    pip(suit, 16, 44, 21),
    ...(court ? courtFigure(rank, suit) : rank === "A" ? [] : [38, 59].flatMap((y) => [pip(suit, 39, y, 15), pip(suit, 61, y, 15)])),
    rank === "T" && pip(suit, 50, 48.5, 13),
  ];
  return [
    el("rect", { width: 100, height: 140, rx: 8, fill: "#fffdf8", stroke: "#b9b5a8" }),
    court && el("rect", { x: 29, y: 18, width: 42, height: 104, rx: 3, fill: "#fbf1d6", stroke: GOLD }),
    el("g", {}, half()),
    el("g", { transform: "rotate(180 50 70)" }, half()),
    rank === "A" && pip(suit, 50, 70, 46),
    rank === "9" && pip(suit, 50, 70, 13),
  ];
}

function cardBack() {
  const lattice = [28, 56, 84, 112].flatMap((y) => [29, 50, 71].map((x) => `M${x} ${y - 12}l9 12-9 12-9-12z`)).join("");
  return [
    el("rect", { width: 100, height: 140, rx: 8, fill: "#fffdf8" }),
    el("rect", { x: 6, y: 6, width: 88, height: 128, rx: 5, fill: "#8f2430" }),
    el("path", { d: lattice, fill: "none", stroke: "#e3a9a0", "stroke-width": 1.5 }),
  ];
}

function drawCard(card, classes = "") {
  const color = SUITS[card[1]]?.red ? "#c4262e" : "#1b1f24";
  const attributes = { class: `card ${classes}`, viewBox: "0 0 100 140", color, role: "img", "aria-label": cardName(card), "data-card": card };
  return el("svg", attributes, card === "??" ? cardBack() : cardFace(card));
}

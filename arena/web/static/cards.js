// Playing cards as SVG, and a helper that builds elements without ever parsing text as markup.
"use strict";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "g", "path", "rect", "circle", "line", "polyline", "text"]);

/** An attribute that is a function listens to that event. Attributes and children may be false, to be left out. */
function el(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS(SVG_NAMESPACE, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const STEM = "c-1 12-5 20-13 27h36c-8-7-12-15-13-27";
const SUITS = {
  S: {
    name: "spades",
    sign: "♠",
    path: `M50 2C34 26 6 40 6 60c0 12 9 20 20 20 8 0 15-4 19-10${STEM}
      4 6 11 10 19 10 11 0 20-8 20-20C94 40 66 26 50 2z`,
  },
  C: {
    name: "clubs",
    sign: "♣",
    path: `M50 4a21 21 0 0 0-17 34A22 22 0 1 0 45 70${STEM}a22 22 0 1 0 12-32A21 21 0 0 0 50 4z`,
  },
  D: {
    name: "diamonds",
    sign: "♦",
    red: true,
    path: "M50 2Q66 28 88 50 66 72 50 98 34 72 12 50 34 28 50 2z",
  },
  H: {
    name: "hearts",
    sign: "♥",
    red: true,
    path: "M50 92C20 66 4 50 4 30 4 16 15 6 28 6c10 0 18 6 22 15C54 12 62 6 72 6c13 0 24 10 24 24 0 20-16 36-46 62z",
  },
};
const RANKS = { 9: "nine", J: "jack", Q: "queen", K: "king", T: "ten", A: "ace" };
const HATS = {
  K: "M39 38l-2-14 8 6 5-9 5 9 8-6-2 14z",
  Q: "M40 38l-1-9 6 3 5-7 5 7 6-3-1 9z",
  J: "M37 39q0-11 14-11 8 0 11 5l6-9q1 11-5 15z",
};
const GOLD = "#e0a526";
const RED = "#c4262e";
const BLACK = "#1b1f24";
const PAPER = "#fffdf8";
const FACE_DOWN = "??";

function cardName(card) {
  if (card === FACE_DOWN) return "a card face down";
  const [rank, suit] = card;
  return `${RANKS[rank]} of ${SUITS[suit].name}`;
}

function pip(suit, x, y, size) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  return el("path", { d: suit.path, fill: "currentColor", transform });
}

function courtFigure(rank, suit) {
  const hair = rank === "Q" ? "M40 37q-8 12-5 23h30q3-11-5-23z" : "M39 37q-4 9-1 15h24q3-6-1-15z";
  const robe = "M30 70q1-14 14-16h12q13 2 14 16z";
  const trim = "M42 54l8 13 8-13zM30 68h40v2H30z";
  const eyesAndMouth = "M46 44v.1M54 44v.1M48 50h4";
  const beard = "M42 49q8 6 16 0-1 10-8 13-7-3-8-13z";
  return [
    el("path", { d: hair, fill: "#7a4a21" }),
    el("path", { d: robe, fill: suit.red ? RED : "#27477d" }),
    el("path", { d: trim, fill: GOLD }),
    el("circle", { cx: 50, cy: 45, r: 9, fill: "#f7dcbc" }),
    el("path", { d: eyesAndMouth, stroke: "#3a2413", "stroke-width": 1.7, "stroke-linecap": "round" }),
    rank === "K" && el("path", { d: beard, fill: "#d9d4c7" }),
    el("path", { d: HATS[rank], fill: rank === "J" ? "currentColor" : GOLD }),
  ];
}

function cornerRank(rank) {
  const position = { x: 16, y: 28, "text-anchor": "middle" };
  if (rank !== "T") return el("text", position, rank);
  return el("text", { ...position, textLength: 27, lengthAdjust: "spacingAndGlyphs" }, "10");
}

/** The upper half of a card. The lower half is the same, turned round. */
function cardHalf(rank, suit) {
  const corner = [cornerRank(rank), pip(suit, 16, 44, 21)];
  if (rank === "A") return corner;
  if (rank in HATS) return [...corner, ...courtFigure(rank, suit)];
  const pips = [38, 59].flatMap((y) => [pip(suit, 39, y, 15), pip(suit, 61, y, 15)]);
  if (rank === "T") pips.push(pip(suit, 50, 48.5, 13));
  return [...corner, ...pips];
}

function cardFace(rank, suit) {
  const isCourt = rank in HATS;
  return [
    el("rect", { width: 100, height: 140, rx: 8, fill: PAPER, stroke: "#b9b5a8" }),
    isCourt && el("rect", { x: 29, y: 18, width: 42, height: 104, rx: 3, fill: "#fbf1d6", stroke: GOLD }),
    el("g", {}, cardHalf(rank, suit)),
    el("g", { transform: "rotate(180 50 70)" }, cardHalf(rank, suit)),
    rank === "A" && pip(suit, 50, 70, 46),
    rank === "9" && pip(suit, 50, 70, 13),
  ];
}

function cardBack() {
  const lozenge = (x, y) => `M${x} ${y - 12}l9 12-9 12-9-12z`;
  const lattice = [28, 56, 84, 112].flatMap((y) => [29, 50, 71].map((x) => lozenge(x, y)));
  return [
    el("rect", { width: 100, height: 140, rx: 8, fill: PAPER }),
    el("rect", { x: 6, y: 6, width: 88, height: 128, rx: 5, fill: "#8f2430" }),
    el("path", { d: lattice.join(""), fill: "none", stroke: "#e3a9a0", "stroke-width": 1.5 }),
  ];
}

function drawCard(card, classes = "") {
  const rank = card[0];
  const suit = SUITS[card[1]];
  const attributes = {
    class: `card ${classes}`,
    viewBox: "0 0 100 140",
    color: suit?.red ? RED : BLACK,
    role: "img",
    "aria-label": cardName(card),
    "data-card": card,
  };
  return el("svg", attributes, card === FACE_DOWN ? cardBack() : cardFace(rank, suit));
}

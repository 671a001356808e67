// Adds a deal's steps up into scenes. The steps come from arena/web/results/replay_steps.py.
"use strict";

/** A hand that is face down loses any one of its cards. */
function handWithout(hand, card) {
  const cards = hand.split(" ");
  cards.splice(Math.max(0, cards.indexOf(card)), 1);
  return cards.join(" ");
}

function afterCard(scene, [seat, card, words, changes, winner]) {
  const hands = scene.hands.map((hand, holder) => (holder === seat ? handWithout(hand, card) : hand));
  const cards = [...scene.trick, [seat, card]];
  const table = winner === null ? { trick: cards } : { trick: [], last: { cards, winner } };
  return { ...scene, ...changes, ...table, hands, lines: [[seat, words]] };
}

/**
 * A frame for each step of which `seat` saw anything, or for null with all hands open.
 * Its `move` counts only the moves seen. Its `step` is never shown: it keeps the place when the seat is changed.
 */
function framesOf(deal, seat) {
  const frames = [];
  let scene = {};
  let move = 0;
  for (const [index, step] of deal.steps.entries()) {
    scene = Array.isArray(step) ? afterCard(scene, step) : { ...scene, ...step.all, ...step.seats?.[seat] };
    move += scene.lines.length;
    if (scene.lines.length) frames.push({ scene, move, step: index });
  }
  return frames;
}

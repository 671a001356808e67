// A Thousand bot. Edit `choose`, then run: arena bot check .
// protos/arena/protocol/v1/game.proto describes the view. Here its fields are in camelCase and its enums are
// strings, such as "CARD_TH" for the ten of hearts.

const POINTS = { 9: 0, J: 2, Q: 3, K: 4, T: 10, A: 11 }; // which is also their order of strength
const MARRIAGE = { S: 40, C: 60, D: 80, H: 100 };
const rank = (card) => card[5];
const suit = (card) => card[6];
const married = (hand, s) => hand.includes(`CARD_K${s}`) && hand.includes(`CARD_Q${s}`);

/** Return an index into view.legal. For random choices that repeat from run to run, use `seed`. */
export function choose(view, seed) {
  if (view.phase === "PHASE_AUCTION") {
    // The first legal move is to pass, and the second is the lowest bid.
    let worth = 20 + 20 * view.hand.filter((card) => rank(card) === "A").length;
    for (const s of "SCDH") if (married(view.hand, s)) worth += MARRIAGE[s];
    return view.legal.length > 1 && view.legal[1].amount <= worth ? 1 : 0;
  }
  const appeals = view.legal.map((move) => appeal(move, view));
  return appeals.indexOf(Math.max(...appeals));
}

/** Marry, cash aces, take a trick when you can, and otherwise part with the cheapest card. */
function appeal({ kind, card }, view) {
  if (kind === "MOVE_KIND_OBJECT") return 0;
  if (card === "CARD_UNSPECIFIED") return -100; // no bomb or claim; among such moves, the first is chosen
  if (kind === "MOVE_KIND_MARRY") return MARRIAGE[suit(card)];
  const cost = POINTS[rank(card)] + (married(view.hand, suit(card)) ? 20 : 0);
  if (kind === "MOVE_KIND_GIVE") return -cost;
  if (view.trick.length === 0) return rank(card) === "A" ? 200 : -cost;
  const head = view.trick.reduce((best, next) => (beats(next, best, view.trump) ? next : best));
  return beats(card, head, view.trump) ? 50 - cost : -cost;
}

function beats(card, head, trump) {
  return suit(card) === suit(head) ? POINTS[rank(card)] > POINTS[rank(head)] : trump.startsWith(`SUIT_${suit(card)}`);
}

// A Thousand bot. Edit `choose`, then run: arena bot check .
// protos/arena/protocol/v1/game.proto describes the view. Here its fields are in camelCase and its enums are
// strings, such as "CARD_TH" for the ten of hearts.

const POINTS = { 9: 0, J: 2, Q: 3, K: 4, T: 10, A: 11 }; // which is also their order of strength
const MARRIAGE = { S: 40, C: 60, D: 80, H: 100 };
const rank = (card) => card.at(-2);
const suit = (card) => card.at(-1);

/** Return an index into view.legal. For random choices that repeat from run to run, use `seed`. */
export function choose(view, seed) {
  if (view.phase === "PHASE_AUCTION") return bid(view);
  const appeals = view.legal.map((move) => appeal(move, view));
  return appeals.indexOf(Math.max(...appeals));
}

/** Count 20 points for the talon and 20 for each ace, add the marriages, and bid up to that. */
function bid(view) {
  let worth = 20;
  for (const card of view.hand) {
    if (rank(card) === "A") worth += 20;
    if (rank(card) === "Q" && hasMarriage(view, suit(card))) worth += MARRIAGE[suit(card)];
  }
  // The first legal move is to pass, and the second is the lowest bid.
  const canAfford = view.legal.length > 1 && view.legal[1].amount <= worth;
  return canAfford ? 1 : 0;
}

/** Marry, cash aces, take a trick when you can, and otherwise part with the cheapest card. */
function appeal({ kind, card }, view) {
  if (kind === "MOVE_KIND_OBJECT") return 0;
  if (card === "CARD_UNSPECIFIED") return -100; // no bomb or claim; among such moves, the first is chosen
  if (kind === "MOVE_KIND_MARRY") return MARRIAGE[suit(card)];
  let cost = POINTS[rank(card)];
  if (hasMarriage(view, suit(card))) cost += 20; // a future trump
  if (kind === "MOVE_KIND_GIVE" || kind === "MOVE_KIND_DISCARD") return -cost;
  if (view.trick.length === 0) return rank(card) === "A" ? 200 : -cost;
  return beats(card, winningCard(view), view.trump) ? 50 - cost : -cost;
}

function hasMarriage(view, suitLetter) {
  return view.hand.includes(`CARD_K${suitLetter}`) && view.hand.includes(`CARD_Q${suitLetter}`);
}

function beats(card, other, trump) {
  if (suit(card) === suit(other)) return POINTS[rank(card)] > POINTS[rank(other)];
  return trump.startsWith(`SUIT_${suit(card)}`);
}

function winningCard(view) {
  let best = view.trick[0];
  for (const card of view.trick) {
    if (beats(card, best, view.trump)) best = card;
  }
  return best;
}

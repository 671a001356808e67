// The buttons by which a guest moves. They offer exactly the moves that the server lists, and know no rule.
// play.js holds the state, and sends the move.
"use strict";

let chosenCard;
let chosenAmount;
let moveToConfirm;

function forgetChoices() {
  chosenCard = undefined;
  chosenAmount = undefined;
  moveToConfirm = undefined;
}

const button = (text, click, classes) => el("button", { click, class: classes, "data-key": text }, text);
const moveButton = (move, classes) => button(move.label, () => (move.confirm ? askFirst(move) : makeMove(move)), classes);

/** Without a move, it takes the question back. */
function askFirst(move) {
  moveToConfirm = move;
  draw();
}

const confirmationButtons = (move) => [
  button("No, play on", () => askFirst(undefined), "primary"),
  button("Yes, give it up", () => makeMove(move)),
];

/** A card with one move makes it at once. With several, each gets a button. */
function chooseCard(card, moves) {
  chosenCard = card;
  if (moves.length === 1) {
    makeMove(moves[0]);
    return;
  }
  draw();
  if (usingKeyboard) byId("actions").querySelector("button").focus();
}

function cardButton(card) {
  const offered = moveToConfirm ? [] : (openQuestion()?.moves ?? []);
  const moves = offered.filter((move) => move.card === card);
  const isLegal = moves.length > 0;
  const cardIsAsked = offered.some((move) => move.card);
  const node = el("button", { click: () => chooseCard(card, moves), "data-key": card }, drawCard(card));
  node.disabled = !isLegal;
  node.classList.toggle("legal", isLegal);
  node.classList.toggle("barred", cardIsAsked && !isLegal);
  node.classList.toggle("chosen", isLegal && card === chosenCard);
  return node;
}

/** One button for all bids or raises, with a menu if there is a choice of amounts. */
function amountControls(moves) {
  if (moves.length === 0) return [];
  const options = moves.map((move) => el("option", {}, move.amount));
  const menu = el("select", { "aria-label": "Amount", "data-key": "amount" }, options);
  menu.value = chosenAmount ?? moves[0].amount;
  const label = () => `${moves[0].label} ${menu.value}`;
  const submit = button(label(), () => makeMove(moves[menu.selectedIndex]), "primary");
  submit.dataset.key = "name the amount"; // its words change with the menu
  menu.addEventListener("change", () => {
    chosenAmount = menu.value;
    submit.textContent = label();
  });
  return moves.length > 1 ? [submit, menu] : [submit];
}

function moveButtons(moves) {
  if (moveToConfirm) return confirmationButtons(moveToConfirm);
  const withChosenCard = moves.filter((move) => move.card && move.card === chosenCard).reverse();
  const withAmount = moves.filter((move) => move.amount);
  const others = moves.filter((move) => !move.card && !move.amount);
  return [
    ...withChosenCard.map((move, index) => moveButton(move, index === 0 && "primary")),
    ...others.map((move) => moveButton(move)),
    ...amountControls(withAmount),
  ];
}

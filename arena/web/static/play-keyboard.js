// Playing by keyboard: the arrows go from choice to choice, and the focus survives a redraw.
"use strict";

const ARROW_STEPS = { ArrowLeft: -1, ArrowRight: 1 };
let usingKeyboard = false;

const choices = () => [...document.querySelectorAll("#table button:enabled, #actions [data-key]")];

/** If a redraw has lost the focus, gives it to the choice with this key, or else to the first. */
function restoreFocus(key) {
  if (!usingKeyboard || document.activeElement !== document.body) return;
  const nodes = choices();
  const wanted = nodes.find((node) => node.dataset.key === key) ?? nodes[0];
  wanted?.focus({ preventScroll: true });
}

function followArrow(event) {
  const step = ARROW_STEPS[event.key];
  const nodes = choices();
  if (!step || nodes.length === 0) return;
  if (event.altKey || event.target.matches("input, dialog *")) return; // there the arrows mean something else
  event.preventDefault();
  const current = nodes.indexOf(document.activeElement);
  if (current >= 0) nodes.at((current + step) % nodes.length).focus();
  else nodes.at(step > 0 ? 0 : -1).focus();
}

addEventListener("pointerdown", () => {
  usingKeyboard = false;
});
addEventListener("keydown", (event) => {
  usingKeyboard = true;
  followArrow(event);
});

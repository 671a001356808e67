// A double tap is one intention. Its second half must not press whatever has appeared under the finger.
"use strict";

const DOUBLE_TAP_MS = 500; // the usual setting for a double click
const TAP_REACH_PX = 24;
let pressedAt = -Infinity; // a button, by a key

/** Covers the spot for a moment. The rest of the page can be used at once. */
function coverTappedSpot(event) {
  const byPointer = event.detail > 0;
  if (!byPointer || !event.target.closest("button")) return;
  coverSpotIn(document.body, event);
  const dialog = document.querySelector("dialog[open]"); // it lies above the body, and may be about to close
  if (dialog) coverSpotIn(dialog, event);
}

function coverSpotIn(layer, event) {
  const cover = document.createElement("div");
  cover.className = "tap-cover";
  Object.assign(cover.style, {
    position: "fixed",
    zIndex: 10,
    left: `${event.clientX - TAP_REACH_PX}px`,
    top: `${event.clientY - TAP_REACH_PX}px`,
    padding: `${TAP_REACH_PX}px`,
    touchAction: "manipulation",
    userSelect: "none",
  });
  layer.append(cover);
  setTimeout(() => cover.remove(), DOUBLE_TAP_MS);
}

/** Focus follows the play, so a key that is held or pressed twice would make one move after another. */
function ignoreSecondPress(event) {
  const pressesButton = ["Enter", " "].includes(event.key) && event.target.matches("button");
  if (!pressesButton) pressedAt = -Infinity;
  else if (event.repeat || event.timeStamp - pressedAt < DOUBLE_TAP_MS) event.preventDefault();
  else pressedAt = event.timeStamp;
}

addEventListener("click", coverTappedSpot);
addEventListener("keydown", ignoreSecondPress);

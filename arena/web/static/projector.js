// A field too large for one screen is shown a screen at a time.
"use strict";

const SCREEN_MS = 10_000;
let turns = 0;

function showScreen() {
  const boards = [...document.querySelectorAll(".board")];
  const current = turns % boards.length;
  for (const [index, board] of boards.entries()) board.hidden = index !== current;
  document.getElementById("screen").textContent = boards.length > 1 ? `Page ${current + 1} of ${boards.length}` : "";
}

setInterval(() => {
  turns += 1;
  showScreen();
}, SCREEN_MS);
document.addEventListener("refreshed", showScreen);
showScreen();

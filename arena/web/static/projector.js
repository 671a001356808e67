// A field too large for one screen is shown a screen at a time.
"use strict";

const SCREEN_MS = 10_000;
const SMALLEST_NAME = 0.3; // of the size of the figures beside it
let turns = 0;

/** A name may take two lines, and is made smaller until it fits its row. */
function fitName(name) {
  const overflows = () => name.offsetHeight > name.parentElement.clientHeight || name.scrollWidth > name.clientWidth;
  name.style.fontSize = "";
  for (let size = 0.95; size >= SMALLEST_NAME && overflows(); size -= 0.05) name.style.fontSize = `${size}em`;
}

function showScreen() {
  const boards = [...document.querySelectorAll(".board")];
  const current = turns % boards.length;
  for (const [index, board] of boards.entries()) board.hidden = index !== current;
  document.getElementById("screen").textContent = boards.length > 1 ? `Page ${current + 1} of ${boards.length}` : "";
  boards[current]?.querySelectorAll("bdi").forEach(fitName);
}

setInterval(() => {
  turns += 1;
  showScreen();
}, SCREEN_MS);
addEventListener("resize", showScreen);
document.addEventListener("refreshed", showScreen);
showScreen();

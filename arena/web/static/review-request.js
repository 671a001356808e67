// Asks for a review of one seat of a table's match, shows its progress, and opens it. ?ask=SEAT asks at once.
"use strict";

const ASK_AGAIN_MS = 700;

async function askForReview(seat) {
  const [state, progress] = ["review-state", "review-progress"].map((id) => document.getElementById(id));
  const buttons = document.querySelectorAll("[data-review]");
  for (const button of buttons) button.disabled = true;
  for (;;) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ seat }) };
    const unreachable = () => ({ error: "the server cannot be reached" });
    const { error, key, ahead, done } = await fetch("review", request).then((reply) => reply.json()).catch(unreachable);
    if (key) return location.replace(`replay?review=${key}#seat=${seat}`);
    progress.hidden = Boolean(error);
    if (error) {
      state.textContent = `Sorry: ${error}.`;
      for (const button of buttons) button.disabled = false;
      return;
    }
    state.textContent = ahead ? `Waiting for other reviews: ${ahead} to go.` : "Working it out…";
    progress.value = done;
    await new Promise((wake) => setTimeout(wake, ASK_AGAIN_MS));
  }
}

for (const button of document.querySelectorAll("[data-review]")) {
  button.addEventListener("click", () => askForReview(Number(button.dataset.review)));
}
const askedSeat = new URLSearchParams(location.search).get("ask");
if (askedSeat !== null) askForReview(Number(askedSeat));

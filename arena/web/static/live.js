// Keeps the part of a page whose id is "live" up to date, and says so when it cannot.
// It never stops, since even a finished tournament can be extended.
"use strict";

const REFRESH_MS = { fast: 2000, slow: 5000 }; // by the part's data-pace
const PATIENCE_MS = 8000; // a connection can go silent without closing

let lastHtml = document.getElementById("live").outerHTML;
let lastHeard = new Date();
const outOfDate = Object.assign(document.createElement("p"), { className: "note lost" });
outOfDate.setAttribute("role", "alert");

/** A reader keeps their place: the focus, what is unfolded, and how far each table is scrolled. */
function replaceKeepingPlace(shown, fresh) {
  const placesIn = (root) => [...root.querySelectorAll("a, summary, .scroll")];
  const focused = placesIn(shown).indexOf(document.activeElement);
  const offsets = [...shown.querySelectorAll(".scroll")].map((node) => [node.scrollLeft, node.scrollTop]);
  const unfolded = [...shown.querySelectorAll("details")].map((node) => node.open);
  for (const [index, node] of fresh.querySelectorAll("details").entries()) node.open = unfolded[index];
  shown.replaceWith(fresh);
  for (const [index, node] of fresh.querySelectorAll(".scroll").entries()) node.scrollTo(...(offsets[index] ?? [0, 0]));
  placesIn(fresh)[focused]?.focus({ preventScroll: true });
}

function warn(cause) {
  const words = `${cause} This page is as it was at ${moment(lastHeard)}. Trying again…`;
  if (outOfDate.textContent !== words) outOfDate.textContent = words;
  if (!outOfDate.isConnected) document.body.append(outOfDate);
}

async function refresh() {
  let html;
  try {
    const response = await fetch(location.pathname, { signal: AbortSignal.timeout(PATIENCE_MS) });
    html = await response.text();
  } catch {
    return warn("The connection to the server is lost.");
  }
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("live");
  if (!fresh) return warn("The server cannot give this page just now.");
  lastHeard = new Date();
  outOfDate.remove();
  if (fresh.outerHTML === lastHtml) return;
  lastHtml = fresh.outerHTML;
  replaceKeepingPlace(document.getElementById("live"), fresh);
  document.dispatchEvent(new Event("refreshed"));
}

async function keepFresh() {
  for (;;) {
    const pace = document.getElementById("live").dataset.pace ?? "fast";
    await new Promise((wake) => setTimeout(wake, REFRESH_MS[pace]));
    if (!document.hidden) await refresh();
  }
}

keepFresh();

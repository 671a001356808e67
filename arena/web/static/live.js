// Keeps the ranking fresh until the tournament is finished.
"use strict";

const REFRESH_MS = 2000;

/** A reader keeps their place: the focus, and how far each table is scrolled. */
function replaceKeepingPlace(shown, fresh) {
  const linksAndTables = (root) => [...root.querySelectorAll("a, .scroll")];
  const before = linksAndTables(shown);
  const focused = before.indexOf(document.activeElement);
  const offsets = before.map((node) => node.scrollLeft);
  shown.replaceWith(fresh);
  const after = linksAndTables(fresh);
  for (const [index, node] of after.entries()) node.scrollLeft = offsets[index] ?? 0;
  after[focused]?.focus({ preventScroll: true });
}

async function refresh() {
  const shown = document.getElementById("live");
  if (shown.dataset.state === "finished") return;
  try {
    const response = await fetch(location.pathname);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.getElementById("live");
    if (fresh && !fresh.isEqualNode(shown)) replaceKeepingPlace(shown, fresh);
  } catch {
    // The server is away; the next try may find it.
  }
  setTimeout(refresh, REFRESH_MS);
}

setTimeout(refresh, REFRESH_MS);

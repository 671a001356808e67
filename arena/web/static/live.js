// Keeps the ranking fresh until the tournament is finished.
"use strict";

async function refresh() {
  const shown = document.getElementById("live");
  if (shown.dataset.state === "finished") return;
  try {
    const page = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
    const fresh = page.getElementById("live");
    if (fresh && !fresh.isEqualNode(shown)) {
      // A reader keeps their place: the focus, and how far each table is scrolled.
      const stops = (root) => [...root.querySelectorAll("a, .scroll")];
      const focus = stops(shown).indexOf(document.activeElement), offsets = stops(shown).map((node) => node.scrollLeft);
      shown.replaceWith(fresh);
      stops(fresh).forEach((node, index) => (node.scrollLeft = offsets[index] ?? 0));
      stops(fresh)[focus]?.focus({ preventScroll: true });
    }
  } catch {
    // The server is away; the next try may find it.
  }
  setTimeout(refresh, 2000);
}

setTimeout(refresh, 2000);

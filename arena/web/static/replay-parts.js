// A replay's deals, loaded a part at a time. See arena/web/results/replay.py.
"use strict";

const replay = JSON.parse(document.getElementById("replay").textContent);
const parts = new Map([[0, replay.deals]]);
const loading = new Map();

/** Each part's script calls this. */
function receivePart(part, deals) {
  parts.set(part, deals);
}

function loadPart(part) {
  return new Promise((resolve) => {
    const done = () => {
      script.remove();
      loading.delete(part);
      resolve();
    };
    const script = el("script", { src: `deals-${encodeURIComponent(replay.id)}-${part}.js`, load: done, error: done });
    document.head.append(script);
  });
}

const partOf = (dealNumber) => Math.floor((dealNumber - 1) / replay.part_size);

/** Undefined until its part has been loaded. */
const dealOf = (number) => parts.get(partOf(number))?.[(number - 1) % replay.part_size];

/** Ends when the deal has come, or has failed to. A later call tries again. */
function loadDeal(number) {
  const part = partOf(number);
  if (!loading.has(part)) loading.set(part, loadPart(part));
  return loading.get(part);
}

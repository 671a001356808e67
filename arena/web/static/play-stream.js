// Listens to a table's stream, and connects again when it breaks or falls silent.
"use strict";

const SILENCE_MS = 4000; // the server sends a heartbeat every second
const RECONNECT_MS = 1000;

/** `onState` returns whether more is to come. `onLost` is called at every failed try. */
function listen(tablePath, handlers) {
  const source = new EventSource(`${tablePath}/events`);
  let watchdog;

  function stop() {
    clearTimeout(watchdog);
    source.close();
  }

  function expectMore() {
    clearTimeout(watchdog);
    watchdog = setTimeout(reconnect, SILENCE_MS);
  }

  async function reconnect() {
    const wasRefused = source.readyState === EventSource.CLOSED;
    stop();
    handlers.onLost();
    if (wasRefused && (await hasGone(tablePath))) handlers.onGone();
    else setTimeout(listen, RECONNECT_MS, tablePath, handlers);
  }

  source.addEventListener("heartbeat", expectMore);
  source.addEventListener("error", reconnect);
  source.addEventListener("message", ({ data }) => {
    expectMore();
    if (!handlers.onState(JSON.parse(data))) stop();
  });
  expectMore();
}

/** The address of a table that has gone says so, or leads to the replay. */
async function hasGone(tablePath) {
  const response = await fetch(tablePath, { signal: AbortSignal.timeout(SILENCE_MS) }).catch(() => undefined);
  return response?.redirected || response?.status === 404;
}

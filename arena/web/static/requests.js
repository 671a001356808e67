// What the lobby and the table share: requests to the server, and the guest's name.
"use strict";

const ANSWER_MS = 2500; // a request that takes longer is sent again
const RETRY_MS = 500;
const USUAL_TRIES = 4;

const byId = (id) => document.getElementById(id);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const problems = { stream: "", request: "" }; // only the first is shown, since it explains the second

/** A screen reader would read an alert out again each time that it was set. */
function setAlert(node, text) {
  if (node.textContent !== text) node.textContent = text;
  node.hidden = !text;
}

function showProblem(source, text) {
  problems[source] = text;
  setAlert(byId("problem"), problems.stream || problems.request);
  if (source === "request" && text) byId("problem").scrollIntoView({ block: "nearest" });
}

/** Resolves to undefined if no answer of Arena's comes in time. A proxy's error page is none. */
async function postOnce(path, body) {
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(ANSWER_MS),
    });
    return { ok: response.ok, answer: await response.json() };
  } catch {
    return undefined;
  }
}

/** Resolves to the server's answer, or to undefined once the problem is on show. The server acts on it only once. */
async function post(path, body = {}) {
  for (let tries = 0; tries < USUAL_TRIES; tries += 1) {
    const reply = await postOnce(path, body);
    if (reply) {
      showProblem("request", reply.ok ? "" : `Sorry: ${reply.answer.error}.`);
      return reply.ok ? reply.answer : undefined;
    }
    showProblem("request", "The server has not answered. Trying again…");
    await pause(RETRY_MS);
  }
  showProblem("request", "The server cannot be reached. Try again.");
}

/** A key by which the server knows a request that is sent again. `randomUUID` would need HTTPS. */
const newIntent = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

byId("name").value = localStorage.getItem("arena-name") ?? "";
byId("name").addEventListener("input", () => localStorage.setItem("arena-name", byId("name").value));

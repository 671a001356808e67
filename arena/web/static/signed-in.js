// What the pages behind a secret link share. The server draws their panels; this sends the token and the clicks.
"use strict";

const API = document.currentScript.dataset.api;
const TOKEN_KEY = `arena-token ${API}`; // in sessionStorage, so that a shared computer forgets it with the tab
const BUSY_MS = 700; // between refreshes while an upload waits for its verdict
const IDLE_MS = 5000;
const PATIENCE_MS = 20000;

const byId = (id) => document.getElementById(id);
const shownHtml = new Map(); // by the panel's id
const unfolded = new Map(); // by id, whether the reader left it open
const problems = { action: "", refresh: "" };
let wake = () => {};

function showProblem(source, text) {
  problems[source] = text;
  const shown = problems.action || problems.refresh;
  if (byId("problem").textContent !== shown) byId("problem").textContent = shown;
  byId("problem").hidden = !shown;
}

function showNotice(...parts) {
  byId("notice").replaceChildren(...parts);
  byId("notice").hidden = parts.length === 0;
  if (parts.length) byId("notice").scrollIntoView({ block: "nearest" });
}

/** Takes a token, or a whole link. */
function signIn(text) {
  const [token] = text.match(/[0-9a-f]{32}/i) ?? [];
  showProblem("action", token ? "" : "That is not a token. A token is 32 letters and digits.");
  if (token) sessionStorage.setItem(TOKEN_KEY, token);
  wake();
}

function takeTokenFromAddress() {
  if (!location.hash || location.hash === "#main") return;
  signIn(location.hash);
  history.replaceState(null, "", location.pathname);
}

/** Resolves to the answer as a Blob, and throws the server's reason for a refusal. `fetch` could not tell progress. */
async function ask(path, { method = "GET", body = null, json, timeoutMs = 0, onProgress } = {}) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "blob", timeout: timeoutMs });
  request.open(method, API + path);
  request.setRequestHeader("Authorization", `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`);
  if (json) request.setRequestHeader("Content-Type", "application/json");
  if (onProgress) request.upload.addEventListener("progress", onProgress);
  await new Promise((resolve) => {
    request.addEventListener("loadend", resolve);
    request.send(json ? JSON.stringify(json) : body);
  });
  if (!request.status) throw new Error("the server cannot be reached");
  if (request.status < 300) return request.response;
  if (request.status === 401) sessionStorage.removeItem(TOKEN_KEY);
  const refusal = await new Response(request.response).json().catch(() => ({}));
  throw new Error(refusal.error ?? `the server answered ${request.status}`);
}

async function download(path, fileName) {
  const href = URL.createObjectURL(await ask(path));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
}

/** Only the panels that have changed are replaced. What the reader unfolded stays so, and so does the focus. */
function draw(html) {
  for (const fresh of [...new DOMParser().parseFromString(html, "text/html").body.children]) {
    if (shownHtml.get(fresh.id) === fresh.outerHTML) continue;
    shownHtml.set(fresh.id, fresh.outerHTML);
    const shown = byId(fresh.id);
    const focused = shown.contains(document.activeElement) && document.activeElement.outerHTML;
    for (const details of fresh.querySelectorAll("details")) details.open = unfolded.get(details.id) ?? details.open;
    shown.dataset.busy = fresh.dataset.busy ?? "";
    shown.replaceChildren(...fresh.childNodes);
    [...shown.querySelectorAll("a, button, summary")].find((each) => each.outerHTML === focused)?.focus();
    shown.dispatchEvent(new Event("drawn"));
  }
}

async function refresh(path) {
  if (sessionStorage.getItem(TOKEN_KEY)) {
    try {
      draw(await (await ask(path, { timeoutMs: PATIENCE_MS })).text());
      showProblem("refresh", "");
    } catch (error) {
      const lead = sessionStorage.getItem(TOKEN_KEY) ? "This page is not up to date" : "You are not signed in";
      showProblem("refresh", `${lead}: ${error.message}.`);
    }
  }
  const isSignedIn = sessionStorage.getItem(TOKEN_KEY) !== null;
  byId("sign-in").hidden = isSignedIn;
  byId("own").hidden = !isSignedIn || shownHtml.size === 0;
}

async function keepFresh(pathOfPanels) {
  takeTokenFromAddress();
  for (;;) {
    const woken = new Promise((resolve) => (wake = resolve));
    await refresh(pathOfPanels());
    const waitMs = document.querySelector("[data-busy=yes]") ? BUSY_MS : IDLE_MS;
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, waitMs))]);
  }
}

/** The button is off meanwhile, so that a double click is one action. */
async function act(button, action) {
  button.disabled = true;
  showProblem("action", "");
  showNotice();
  try {
    await action();
  } catch (error) {
    showProblem("action", `Sorry: ${error.message}.`);
    byId("problem").scrollIntoView({ block: "nearest" });
  }
  button.disabled = false;
  wake();
}

/** The action gets the button that was pressed. The form is emptied if it succeeds. */
function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act(event.submitter, async () => {
      await action(event.submitter);
      byId(id).reset();
    });
  });
}

onSubmit("sign-in", () => signIn(byId("token").value));
byId("sign-out").addEventListener("click", () => {
  sessionStorage.removeItem(TOKEN_KEY);
  location.reload();
});
addEventListener("hashchange", takeTokenFromAddress);
addEventListener("input", () => showProblem("action", ""));
addEventListener("click", ({ target }) => {
  if (target.matches("summary")) unfolded.set(target.parentNode.id, !target.parentNode.open);
});

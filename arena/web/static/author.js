// An author's own page on a ladder. The server draws its panels; this sends the token, the uploads and the clicks.
"use strict";

const TOKEN_KEY = "arena-token"; // in sessionStorage, so that a shared computer forgets it with the tab
const BUSY_MS = 700; // between refreshes while an upload waits for its verdict
const IDLE_MS = 5000;
const PATIENCE_MS = 20000;

const byId = (id) => document.getElementById(id);
const shownHtml = new Map(); // by the panel's id
const problems = { action: "", refresh: "" };
let wake = () => {};

function showProblem(source, text) {
  problems[source] = text;
  const shown = problems.action || problems.refresh;
  if (byId("problem").textContent !== shown) byId("problem").textContent = shown;
  byId("problem").hidden = !shown;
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

/** Resolves to the response. It throws the server's reason for a refusal. */
async function ask(path, options = {}) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}` };
  const response = await fetch(`api/${path}`, { headers, ...options }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (response.ok) return response;
  if (response.status === 401) sessionStorage.removeItem(TOKEN_KEY);
  const refusal = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
  throw new Error(refusal.error);
}

/** Only the panels that have changed are replaced, and what was unfolded stays so. */
function draw(html) {
  for (const fresh of [...new DOMParser().parseFromString(html, "text/html").body.children]) {
    if (shownHtml.get(fresh.id) === fresh.outerHTML) continue;
    shownHtml.set(fresh.id, fresh.outerHTML);
    for (const details of fresh.querySelectorAll("details")) details.open = byId(details.id)?.open ?? details.open;
    byId(fresh.id).dataset.busy = fresh.dataset.busy ?? "";
    byId(fresh.id).replaceChildren(...fresh.childNodes);
  }
}

async function refresh() {
  if (sessionStorage.getItem(TOKEN_KEY)) {
    try {
      const response = await ask("panels", { signal: AbortSignal.timeout(PATIENCE_MS) });
      draw(await response.text());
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

async function keepFresh() {
  for (;;) {
    const woken = new Promise((resolve) => (wake = resolve));
    await refresh();
    const waitMs = byId("uploads").dataset.busy ? BUSY_MS : IDLE_MS;
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, waitMs))]);
  }
}

/** The button is off meanwhile, so that a double click is one action. */
async function act(button, action) {
  button.disabled = true;
  try {
    await action();
    showProblem("action", "");
  } catch (error) {
    showProblem("action", `Sorry: ${error.message}.`);
    byId("problem").scrollIntoView({ block: "nearest" });
  }
  button.disabled = false;
  wake();
}

async function upload() {
  const [file] = byId("file").files;
  await ask(`uploads?size=${file.size}`);
  await ask(`uploads?${new URLSearchParams({ file: file.name })}`, { method: "POST", body: file });
  byId("upload").reset();
}

async function rename() {
  await ask(`name?${new URLSearchParams({ name: byId("new-name").value })}`, { method: "POST" });
  byId("rename").reset();
}

async function download() {
  const response = await ask("download");
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: "matches.zip" }).click();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(byId("token").value);
  byId("sign-in").reset();
});
byId("sign-out").addEventListener("click", () => {
  sessionStorage.removeItem(TOKEN_KEY);
  location.reload();
});
byId("upload").addEventListener("submit", (event) => {
  event.preventDefault();
  act(byId("send"), upload);
});
byId("rename").addEventListener("submit", (event) => {
  event.preventDefault();
  act(byId("change-name"), rename);
});
byId("results").addEventListener("click", ({ target, detail: clicks }) => {
  if (clicks > 1) return;
  if (target.id === "download") act(target, download);
  if (target.dataset.version) act(target, () => ask(`versions/${target.dataset.version}`, { method: "POST" }));
});
addEventListener("hashchange", takeTokenFromAddress);

takeTokenFromAddress();
keepFresh();

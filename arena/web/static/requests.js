// What the lobby and the table share: requests to the server, and the guest's name.
"use strict";

const byId = (id) => document.getElementById(id);

function showProblem(text) {
  byId("problem").textContent = text;
  byId("problem").hidden = !text;
}

/** Resolves to the server's answer, or to undefined once the problem is on show. */
async function post(path, body = {}) {
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    showProblem(response.ok ? "" : `Sorry: ${answer.error}.`);
    return response.ok ? answer : undefined;
  } catch {
    showProblem("The server cannot be reached. Try again.");
  }
}

byId("name").value = localStorage.getItem("arena-name") ?? "";
byId("name").addEventListener("input", () => localStorage.setItem("arena-name", byId("name").value));

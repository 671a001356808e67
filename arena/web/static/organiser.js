// The organiser's page on a ladder.
"use strict";

let chosen = ""; // the id of the name that is shown in full

async function change(path, json = {}) {
  const { notice, link } = await new Response(await ask(path, { method: "POST", json })).json();
  const shownLink = link ? [Object.assign(document.createElement("pre"), { id: "link", textContent: link })] : [];
  showNotice(notice, ...shownLink);
}

/** Its forms are hidden until its name is on show, so that nothing is done to the wrong one. */
function choose(id) {
  chosen = id;
  byId("one-name").hidden = true;
  showChosen();
  wake();
}

function showChosen() {
  const heading = byId("chosen").querySelector(`h2[data-id="${chosen}"]`);
  const wasHidden = byId("one-name").hidden;
  byId("one-name").hidden = !heading;
  if (heading && wasHidden) heading.focus();
}

function showThoseFound() {
  const wanted = byId("find").value.trim().toLowerCase();
  for (const row of byId("names").querySelectorAll("li")) row.hidden = !row.textContent.toLowerCase().includes(wanted);
}

onSubmit("invite", () => change("people", { full_name: byId("full-name").value, identifier: byId("identifier").value }));
onSubmit("rename", () => change(`names/${chosen}/name`, { name: byId("new-name").value }));
onSubmit("extend", () => change(`names/${chosen}/closes`, { closes: new Date(byId("closes").value).toISOString() }));
byId("own").addEventListener("click", ({ target, detail: clicks }) => {
  const { choose: id, renew, withdrawn } = target.dataset;
  if (clicks > 1) return;
  if (id) choose(id);
  if (renew) act(target, () => change(`people/${renew}/link`));
  if (withdrawn) act(target, () => change(`names/${chosen}/withdrawn`, { withdrawn: withdrawn === "true" }));
  if (target.id === "marks") act(target, () => download("marks", "grades.csv"));
});
byId("chosen").addEventListener("drawn", showChosen);
byId("names").addEventListener("drawn", showThoseFound);
byId("find").addEventListener("input", showThoseFound);

keepFresh(() => (chosen ? `panels?chosen=${chosen}` : "panels"));

// An author's own page on a ladder.
"use strict";

const warnOfLeaving = (event) => event.preventDefault();

/** A browser refuses to read a file that has changed since it was chosen, and would blame the network. */
async function bytesOf(file) {
  return file.arrayBuffer().catch(() => {
    byId("upload").reset();
    throw new Error(`${file.name} has changed or gone since you chose it, so nothing was sent; choose it again`);
  });
}

async function upload(button) {
  const [file] = byId("file").files;
  const route = button.id === "try" ? "trials" : "uploads";
  const bar = byId("sending");
  const onProgress = ({ loaded, total }) => Object.assign(bar, { max: total, value: loaded });
  await ask(`${route}?size=${file.size}`);
  const body = await bytesOf(file);
  Object.assign(bar, { value: 0, hidden: false });
  addEventListener("beforeunload", warnOfLeaving);
  try {
    await ask(`${route}?${new URLSearchParams({ file: file.name })}`, { method: "POST", body, onProgress });
  } finally {
    bar.hidden = true;
    removeEventListener("beforeunload", warnOfLeaving);
  }
}

async function goBack(version) {
  await ask(`versions/${version}`, { method: "POST" });
  showNotice(`You are going back to version ${version}, which spent one upload. It plays once it has been checked.`);
}

onSubmit("upload", upload);
onSubmit("rename", () => ask(`name?${new URLSearchParams({ name: byId("new-name").value })}`, { method: "POST" }));
byId("results").addEventListener("click", ({ target, detail: clicks }) => {
  if (clicks > 1) return;
  if (target.id === "download") act(target, () => download("download", "matches.zip"));
  if (target.dataset.version) act(target, () => goBack(target.dataset.version));
});
// A refusal is out of date once the terms have changed, and a notice once its upload has its verdict.
byId("terms").addEventListener("drawn", () => byId("terms").querySelector(".note") || showProblem("action", ""));
byId("uploads").addEventListener("drawn", () => byId("uploads").dataset.busy || showNotice());

keepFresh(() => "panels");

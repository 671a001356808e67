// Opens a table.
"use strict";

const form = byId("opening"), rivals = [...form.querySelectorAll(".rival")];

async function openTable(options) {
  const table = await post("/play/tables", { name: byId("name").value, ...options });
  if (table) location.assign(`/play/${table.id}`);
}

function showRivals() {
  rivals.forEach((rival, index) => (rival.hidden = index >= form.seats.value - 1));
}

byId("quick").addEventListener("click", ({ target }) =>
  openTable({ seats: 3, preset: "online", target: 500, bombs: true, move_time: 120, bots: [target.dataset.bot, target.dataset.bot] }));
form.seats.addEventListener("change", showRivals);
form.preset.addEventListener("change", () => (form.bombs.value = form.preset.value === "online" ? "on" : "off"));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = form.elements;
  openTable({
    seats: Number(fields.seats.value),
    preset: fields.preset.value,
    target: Number(fields.target.value),
    bombs: fields.bombs.value === "on",
    move_time: Number(fields.move_time.value),
    bots: rivals.filter((rival) => !rival.hidden).map((rival) => rival.control.value).filter(Boolean),
  });
});
showRivals();

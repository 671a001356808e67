// Opens a table.
"use strict";

const form = byId("opening");
const rivals = [...form.querySelectorAll(".rival")];
let isOpening = false; // stays so while the table's page loads

async function openTable(options) {
  if (isOpening) return;
  isOpening = true;
  const table = await post("tables", { name: byId("name").value, intent: newIntent(), ...options });
  if (table) location.assign(table.id);
  else isOpening = false;
}

function openQuickTable(event) {
  const { bot } = event.target.dataset;
  openTable({ seats: 3, preset: "online", target: 500, bombs: true, move_time: 120, bots: [bot, bot] });
}

function openChosenTable(event) {
  event.preventDefault();
  const fields = form.elements;
  const shownRivals = rivals.slice(0, Number(fields.seats.value) - 1);
  const choices = shownRivals.map((rival) => rival.control.value);
  openTable({
    seats: Number(fields.seats.value),
    preset: fields.preset.value,
    target: Number(fields.target.value),
    bombs: fields.bombs.value === "on",
    move_time: Number(fields.move_time.value),
    bots: choices.filter((bot) => bot !== ""), // the other seats are left for people
  });
}

function followPreset() {
  const { bombs, target } = form.preset.selectedOptions[0].dataset;
  form.elements.bombs.value = bombs;
  if (target) form.elements.target.value = target;
}

byId("quick").addEventListener("click", openQuickTable);
form.preset.addEventListener("change", followPreset);
form.addEventListener("submit", openChosenTable);
addEventListener("pageshow", () => {
  isOpening = false; // Back can bring the page back as it was left
});

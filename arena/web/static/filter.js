// Filters and pages the match list of a static report, which has no server to do it.
"use strict";

const query = new URLSearchParams(location.search);
const bot = query.get("bot") ?? "";
const result = query.get("result") ?? "";
const page = Number(query.get("page")) || 1;
const list = document.querySelector(".matches");
const pageSize = Number(list.dataset.pageSize);

function seatFits(seat) {
  const botFits = !bot || seat.dataset.bot === bot;
  const resultFits = !result || seat.className === result;
  return botFits && resultFits;
}

const rowFits = (row) => [...row.querySelectorAll("[data-bot]")].some(seatFits);
const fitting = [...list.children].filter(rowFits);
const lastPage = Math.ceil(fitting.length / pageSize);

function linkToPage(relation, number) {
  const link = document.querySelector(`[rel=${relation}]`);
  query.set("page", number);
  link.href = `?${query}`;
  link.hidden = number < 1 || number > lastPage;
}

const shown = new Set(fitting.slice((page - 1) * pageSize, page * pageSize));
for (const row of list.children) row.hidden = !shown.has(row);
document.getElementById("none").hidden = shown.size > 0;
document.forms[0].elements.bot.value = bot;
document.forms[0].elements.result.value = result;
linkToPage("prev", page - 1);
linkToPage("next", page + 1);

// Filters and pages the match list of a static report, which has no server to do it.
"use strict";

const query = new URLSearchParams(location.search), list = document.querySelector(".matches");
const bot = query.get("bot") ?? "", result = query.get("result") ?? "";
const page = Number(query.get("page")) || 1, size = Number(list.dataset.pageSize);
const fits = [...list.children].filter((row) =>
  [...row.querySelectorAll("[data-bot]")].some((seat) => (!bot || seat.dataset.bot === bot) && (!result || seat.className === result)));

const shown = new Set(fits.slice((page - 1) * size, page * size));
for (const row of list.children) row.hidden = !shown.has(row);
document.getElementById("none").hidden = shown.size > 0;
document.forms[0].elements.bot.value = bot;
document.forms[0].elements.result.value = result;
for (const [way, other] of [["prev", page - 1], ["next", page + 1]]) {
  const link = document.querySelector(`[rel=${way}]`);
  query.set("page", other);
  link.href = `?${query}`;
  link.hidden = other < 1 || (other - 1) * size >= fits.length;
}

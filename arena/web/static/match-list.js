// Filters, pages and draws the match list of a report, which has no server to do it.
"use strict";

const { pageSize, names, lines } = JSON.parse(document.getElementById("all-matches").textContent);
const query = new URLSearchParams(location.search);
const wantedBot = Number(query.get("bot"));
const askedResult = query.get("result");
const askedVersion = Number(query.get("version"));
const resultNeedsBot = !wantedBot && ["won", "lost"].includes(askedResult);
const needsBot = resultNeedsBot || (!wantedBot && askedVersion > 0);
const wantedResult = resultNeedsBot ? "" : askedResult;
const wantedVersion = wantedBot && askedVersion;

function seatFits([bot, result, , version]) {
  const botFits = !wantedBot || bot === wantedBot;
  const resultFits = !wantedResult || result === wantedResult;
  const versionFits = !wantedVersion || version === wantedVersion;
  return botFits && resultFits && versionFits;
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function drawSeat([bot, result, score, version]) {
  const figure = element("b", score);
  if (result === "forfeited") figure.prepend("✕ ");
  if (result === "won") {
    const star = element("span", "★");
    star.setAttribute("role", "img");
    star.setAttribute("aria-label", "won with");
    figure.prepend(star, " ");
  }
  const name = element("span", element("bdi", names[bot]));
  if (version) name.append(" ", element("small", `v${version}`));
  const seat = element("span", name, " ", figure);
  seat.className = result;
  return seat;
}

function drawLine([id, hasReplay, seats]) {
  const link = element("a", id);
  if (hasReplay) link.href = `match-${id}.html`;
  return element("li", link, ...seats.map(drawSeat));
}

const fitting = lines.filter(([, , seats]) => seats.some(seatFits));
const lastPage = Math.ceil(fitting.length / pageSize);
const askedPage = Number.parseInt(query.get("page"), 10) || 1;
const page = Math.max(1, Math.min(askedPage, lastPage));
const shown = fitting.slice((page - 1) * pageSize, page * pageSize);

function linkToPage(relation, number) {
  const link = document.querySelector(`[rel=${relation}]`);
  query.set("page", number);
  link.href = `?${query}`;
  link.hidden = number < 1 || number > lastPage;
}

document.querySelector(".matches").replaceChildren(...shown.map(drawLine));
document.getElementById("fitting").textContent = fitting.length.toLocaleString("en");
document.getElementById("shown").textContent = shown.length;
document.getElementById("none").hidden = fitting.length > 0;
document.getElementById("needs-bot").hidden = !needsBot;
linkToPage("prev", page - 1);
linkToPage("next", page + 1);

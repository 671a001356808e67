// Draws one position of a replay: the table, the log, the score sheet and the chart.
"use strict";

const byId = (id) => document.getElementById(id);

function standingAfter(deal) {
  const totals = deal.totals.map((total, seat) => total + (deal.scores?.[seat] ?? 0));
  return { totals, marks: deal.marks_after };
}

/** How the deal ended, and why it scored so. */
function closingLines(deal) {
  const lines = [[...deal.ending, true], ...deal.defence];
  lines.push(...deal.remarks.map(([name, words]) => [`${name}:`, words]));
  if (deal.scores?.some(Boolean)) {
    const scores = replay.names.map((name, seat) => `${name} ${signed(deal.scores[seat])}`);
    lines.push(["", scores.join(", ")]);
  }
  return lines;
}

/** One seat's view has only that seat's notes. */
function noteLines(deal, step, viewer) {
  const [seat, text] = replay.notes[deal.deal]?.[step] ?? [];
  return text && (viewer === null || viewer === seat) ? [[replay.names[seat], `notes: ${text}`]] : [];
}

function logLines(deal, framesSoFar, viewer) {
  return framesSoFar.flatMap(({ scene, step }) => {
    const beginsTrick = scene.trick.length === 1;
    const moves = scene.lines.map(([seat, words], index) => [replay.names[seat], words, beginsTrick && index === 0]);
    return [...moves, ...noteLines(deal, step, viewer)];
  });
}

function drawPosition({ deal, frames, index, seat }) {
  const { names } = replay;
  const ends = index === frames.length - 1;
  const closing = ends ? { ...standingAfter(deal), phase: deal.label, ending: deal.ending, turn: [] } : {};
  const scene = { ...deal, ending: null, ...frames[index].scene, ...closing };
  drawTable(byId("table"), scene, names, seat ?? 0);

  const lines = logLines(deal, frames.slice(0, index + 1), seat);
  const news = ends ? closingLines(deal) : [];
  drawLog(byId("log"), [...lines, ...news]);
  byId("spoken").textContent = [lines.at(-1), ...news].map(([who, words]) => `${who} ${words}`).join(". ");

  const dealsScored = ends && deal.scores ? deal.deal : deal.deal - 1;
  drawChart(byId("chart"), replay.chart, names, replay.target, [dealsScored, scene.totals]);
}

/** The sheet of the part that holds this deal, with links to its deals and to the parts beside it. */
function drawLinkedSheet(current, addressOf) {
  const node = byId("sheet");
  const deals = parts.get(partOf(current.deal));
  const linked = deals.map((deal) => ({ ...deal, href: addressOf(deal.deal), current: deal === current }));
  drawSheet(node, replay.names, linked, standingAfter(deals.at(-1)));

  const before = deals[0].deal - 1;
  const after = deals.at(-1).deal + 1;
  if (before > 0) node.prepend(el("a", { href: addressOf(before) }, "Earlier deals"));
  if (after <= replay.deal_count) node.append(el("a", { href: addressOf(after) }, "Later deals"));
  const row = node.querySelector("[aria-current]");
  node.scrollTop += row.getBoundingClientRect().top - node.getBoundingClientRect().top - node.clientHeight / 3;
}

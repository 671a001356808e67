// Draws the score sheet, at a table and in a replay. Its words come from arena/game/remarks.py.
"use strict";

const signed = (score) => (score > 0 ? `+${score}` : `${score}`);

function sheetRow(heading, cellTag, values) {
  const cells = values.map((value) => el(cellTag, {}, value));
  return el("tr", {}, el("th", {}, heading), cells);
}

function dealRows({ scores, remarks, ending, href, current }, number, names) {
  const scoreTexts = names.map((_, seat) => (scores?.[seat] ? signed(scores[seat]) : "·"));
  const scoreRow = sheetRow(href ? el("a", { href, "aria-label": `Deal ${number}` }, number) : number, "td", scoreTexts);
  if (current) scoreRow.setAttribute("aria-current", "true");
  const wordsRow = (classes, name, words) => {
    return el("tr", { class: classes }, el("td", { colspan: names.length + 1 }, nameTag(name), words));
  };
  const endingRows = ending ? [wordsRow("remark how", ending[0], ` ${ending[1]}`)] : [];
  const remarkRows = remarks.map(([name, words]) => wordsRow("remark", name, `: ${words}`));
  return [scoreRow, ...endingRows, ...remarkRows];
}

/**
 * Each of `deals` has its `scores` and `remarks`. In a replay it also has its number `deal`, its `ending`, an `href`,
 * and whether it is `current`. `totals` and `marks` are those after the last.
 */
function drawSheet(node, names, deals, { totals, marks }) {
  const standings = totals.map((total, seat) => [total, marks[seat] && el("small", {}, marks[seat])]);
  const table = el("table", {},
    el("thead", {}, sheetRow("Deal", "th", names.map((name) => fittedName(name, names)))),
    el("tbody", {}, deals.flatMap((deal, index) => dealRows(deal, deal.deal ?? index + 1, names))),
    el("tfoot", {}, sheetRow("Total", "th", standings)));
  redrawScrolled(node, [table]);
}

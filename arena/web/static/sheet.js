// Draws the score sheet, at a table and in a replay. Its words come from arena/game/remarks.py.
"use strict";

const signed = (score) => (score > 0 ? `+${score}` : `${score}`);

function sheetRow(heading, cellTag, values) {
  const cells = values.map((value) => el(cellTag, {}, value));
  return el("tr", {}, el("th", {}, heading), cells);
}

function dealRows({ scores, remarks }, number) {
  const scoreTexts = scores.map((score) => (score ? signed(score) : "·"));
  const remarkRows = remarks.map(([name, words]) => {
    const cell = el("td", { colspan: scores.length + 1 }, nameTag(name), `: ${words}`);
    return el("tr", { class: "remark" }, cell);
  });
  return [sheetRow(number, "td", scoreTexts), ...remarkRows];
}

/** Each of `deals` has its `scores` and `remarks`. `totals` and `marks` are those after the last. */
function drawSheet(node, names, deals, { totals, marks }) {
  const standings = totals.map((total, seat) => [total, marks[seat] && el("small", {}, marks[seat])]);
  const table = el("table", {},
    el("thead", {}, sheetRow("Deal", "th", names.map(nameTag))),
    el("tbody", {}, deals.flatMap((deal, index) => dealRows(deal, index + 1))),
    el("tfoot", {}, sheetRow("Total", "th", standings)));
  node.replaceChildren(table);
  node.scrollTop = node.scrollHeight;
}

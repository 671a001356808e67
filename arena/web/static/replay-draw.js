// Draws one position of a replay: the table, the log, the score sheet and the chart.
"use strict";

const byId = (id) => document.getElementById(id);

function standingAfter(deal) {
  const totals = deal.totals.map((total, seat) => total + (deal.scores?.[seat] ?? 0));
  return { totals, marks: deal.marks_after };
}

/** How the deal ended, and why it scored so. */
function closingLines(deal, viewer) {
  const [askedSeat, asked] = deal.asked ?? [];
  const lines = [[...deal.ending, true], ...deal.defence];
  if (asked && (viewer === null || viewer === askedSeat)) lines.push([replay.names[askedSeat], asked]);
  lines.push(...deal.remarks.map(([name, words]) => [`${name}:`, words]));
  if (deal.scores?.some(Boolean)) {
    const scores = replay.names.map((name, seat) => `${name} ${signed(deal.scores[seat])}`);
    lines.push(["", scores.join(", ")]);
  }
  if (deal.deal === replay.deal_count) lines.push(["", replay.why_it_ended, true]);
  return lines;
}

/** One seat's view has only that seat's notes. */
function noteLines(deal, step, viewer) {
  const [seat, text] = replay.notes[deal.deal]?.[step] ?? [];
  return text && (viewer === null || viewer === seat) ? [[replay.names[seat], `notes: ${text}`]] : [];
}

/** What follows from a move, though nobody says it. */
function consequenceLines(scene, before) {
  const { names } = replay;
  if (before?.bidding && !scene.bidding) {
    const cards = split(scene.talon).filter((card) => card !== FACE_DOWN).map(shortCardName);
    const talon = [names[scene.declarer], cards.length ? `takes the talon: ${cards.join(" ")}` : "takes the talon"];
    return scene.aside ? [talon, ["", ASIDE_IN_WORDS]] : [talon];
  }
  const endsTrick = before?.trick.length > 0 && scene.trick.length === 0;
  return endsTrick && scene.last ? [[names[scene.last.winner], "takes the trick"]] : [];
}

/** A frame may stand for several steps, since a first vote is seen only with the second. */
function logLines(deal, framesSoFar, viewer) {
  return framesSoFar.flatMap(({ scene, step }, index) => {
    const before = framesSoFar[index - 1];
    const steps = Array.from({ length: step - (before?.step ?? -1) }, (_, back) => step - back).reverse();
    const beginsTrick = scene.trick.length === 1;
    return [
      ...scene.lines.map(([seat, words], line) => [replay.names[seat], words, beginsTrick && line === 0]),
      ...steps.flatMap((each) => [...noteLines(deal, each, viewer), ...mistakeLines(deal, each, viewer)]),
      ...consequenceLines(scene, before?.scene),
    ];
  });
}

function drawPosition(position) {
  const { deal, frames, index, seat } = position;
  const { names } = replay;
  const ends = index === frames.length - 1;
  const closing = ends ? { ...standingAfter(deal), phase: deal.label, ending: deal.ending, turn: [] } : {};
  const scene = { ...deal, ending: null, ...frames[index].scene, ...closing };
  drawTable(byId("table"), scene, names, seat ?? 0);
  byId("ending").replaceChildren(...(ends ? [nameTag(deal.ending[0]), ` ${deal.ending[1]}.`] : []));
  for (const node of document.querySelectorAll(".hindsight")) node.classList.toggle("withheld", seat !== null);

  const lines = logLines(deal, frames.slice(0, index + 1), seat);
  const news = ends ? closingLines(deal, seat) : [];
  drawLog(byId("log"), [...lines, ...news]);
  const spoken = [...lines.slice(logLines(deal, frames.slice(0, index), seat).length), ...news];
  byId("spoken").textContent = spoken.map(([who, words]) => `${who} ${words.textContent ?? words}`).join(". ");

  const dealsScored = ends && deal.scores ? deal.deal : deal.deal - 1;
  const now = [dealsScored, scene.totals];
  const course = seat === null ? replay.chart : [...replay.chart.filter(([deals]) => deals < dealsScored), now];
  drawChart(byId("chart"), course, names, replay.target, now);
  drawReview(position);
}

/** What one seat knew of the sheet: nothing of this deal until it `ends`, and nothing of later ones. */
function knownSoFar(deals, current, ends) {
  const earlier = deals.filter(({ deal }) => deal < current.deal);
  if (ends) return { deals: [...earlier, current], standing: standingAfter(current) };
  return { deals: [...earlier, { deal: current.deal, remarks: [] }], standing: current };
}

/** The sheet of the part that holds this deal, with links to its deals and to the parts beside it. */
function drawLinkedSheet(current, { seat, ends }, addressOf) {
  const node = byId("sheet");
  const part = parts.get(partOf(current.deal));
  const isLastPart = part.at(-1).deal === replay.deal_count;
  const atTheEnd = { totals: replay.totals, marks: isLastPart ? part.at(-1).marks_after : [] };
  const { deals, standing } = seat === null ? { deals: part, standing: atTheEnd } : knownSoFar(part, current, ends);
  const linked = deals.map((each) => ({ ...each, href: addressOf(each.deal), current: each.deal === current.deal }));
  drawSheet(node, replay.names, linked, standing);

  const before = part[0].deal - 1;
  if (before > 0) node.prepend(el("a", { href: addressOf(before) }, "Earlier deals"));
  if (seat === null && !isLastPart) node.append(el("a", { href: addressOf(part.at(-1).deal + 1) }, "Later deals"));
  const row = node.querySelector("[aria-current]");
  node.scrollTop += row.getBoundingClientRect().top - node.getBoundingClientRect().top - node.clientHeight / 3;
}

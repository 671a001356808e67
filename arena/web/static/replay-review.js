// A review in the replay: its marks in the log, each move's value, and the plot of the loss.
"use strict";

const review = replay.review;
const mistakes = review?.decisions.filter(({ loss }) => loss > 0) ?? [];
const LOSS_PLOT = { left: 30, right: 264, top: 8, bottom: 62 }; // within the plot's view box

/** A seat's own view has no review of another, whose values would betray that hand. */
const showsReview = (viewer) => review !== null && (viewer === null || viewer === review.seat);
const points = (number) => `${Math.round(number)} points`;
const isBefore = (one, other) => one.deal < other.deal || (one.deal === other.deal && one.step < other.step);

function mistakeLines(deal, step, viewer) {
  const mistake = showsReview(viewer) && mistakes.find((each) => each.deal === deal.deal && each.step === step);
  return mistake ? [["", el("mark", {}, `Mistake: ${mistake.best} was better by ${points(mistake.loss)}`)]] : [];
}

/** The reviewed seat's decision in this position, if it has one. In a vote, another's unseen move may come first. */
function decisionAt({ deal, frames, index }) {
  const [from, until] = [frames[index].step, frames[index + 1]?.step ?? Infinity];
  return review.decisions.find((each) => each.deal === deal.deal && each.step > from && each.step <= until);
}

/** The nearest in that direction, or undefined. */
function mistakeFrom(position, way) {
  const now = decisionAt(position) ?? { deal: position.deal.deal, step: position.frames[position.index].step + 0.5 };
  return way > 0 ? mistakes.find((each) => isBefore(now, each)) : mistakes.findLast((each) => isBefore(each, now));
}

function drawValues(decision) {
  if (!decision) return [el("p", { class: "quiet" }, "There is no choice to judge here.")];
  const best = Math.max(...decision.values.map(([, value]) => value));
  const rows = decision.values.toSorted(([, one], [, other]) => other - one).map(([move, value]) => {
    const name = el("th", { class: "name" }, move, move === decision.played && el("small", {}, " played"));
    return el("tr", {}, name, el("td", {}, signed(Math.round(value - best) || 0)));
  });
  const verdict = `${decision.played} is a mistake that costs ${points(decision.loss)}.`;
  return [
    el("p", {}, decision.loss > 0 ? el("mark", {}, verdict) : `${decision.played} is no clear mistake.`),
    el("div", { class: "scroll", tabindex: 0 }, el("table", { "aria-label": "Each move's value beside the best" }, rows)),
  ];
}

function drawLosses(currentDeal) {
  const byDeal = Array(replay.deal_count).fill(0);
  for (const { deal, loss } of mistakes) byDeal[deal - 1] += loss;
  const most = Math.max(10, ...byDeal);
  const { left, right, top, bottom } = LOSS_PLOT;
  const width = (right - left) / byDeal.length;
  const bars = byDeal.map((loss, index) => {
    const height = ((bottom - top) * loss) / most;
    return el("rect", { class: "loss", x: left + index * width, y: bottom - height, width: width * 0.85, height });
  });
  const now = left + (currentDeal - 0.55) * width;
  const inAll = byDeal.reduce((sum, loss) => sum + loss, 0);
  return el("svg", { viewBox: "0 0 270 82", role: "img", "aria-label": "The points lost in each deal" },
    el("line", { class: "grid", x1: left, x2: right, y1: bottom, y2: bottom }),
    el("text", { x: left - 4, y: top + 4, "text-anchor": "end" }, Math.round(most)),
    el("text", { x: right, y: bottom + 16, "text-anchor": "end" }, `Mistakes: ${mistakes.length}, for ${points(inAll)}`),
    bars,
    el("line", { class: "now", x1: now, x2: now, y1: top - 4, y2: bottom + 4 }));
}

function drawReview(position) {
  if (!review) return;
  byId("review").hidden = !showsReview(position.seat);
  byId("values").replaceChildren(...drawValues(decisionAt(position)));
  byId("losses").replaceChildren(drawLosses(position.deal.deal));
  for (const button of document.querySelectorAll("[data-mistake]")) {
    button.disabled = !mistakeFrom(position, Number(button.dataset.mistake));
  }
}

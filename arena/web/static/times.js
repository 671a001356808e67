// Puts each time on the page into the reader's own zone. They come from the server as arena/dates.py writes them.
"use strict";

{
  const WRITTEN = /(\d{4}-\d\d-\d\d) (\d\d:\d\d) UTC([+-]\d\d:\d\d)?/g;
  const twoDigits = (number) => String(number).padStart(2, "0");

  window.moment = (time) => {
    const east = -time.getTimezoneOffset(); // minutes
    const offset = `${east < 0 ? "-" : "+"}${twoDigits(Math.floor(Math.abs(east) / 60))}:${twoDigits(Math.abs(east) % 60)}`;
    const onTheWall = new Date(time.getTime() + east * 60_000).toISOString();
    return `${onTheWall.slice(0, 10)} ${onTheWall.slice(11, 16)} UTC${east ? offset : ""}`;
  };

  function inOwnZone(written, date, clock, offset) {
    const time = new Date(`${date}T${clock}${offset ?? "Z"}`);
    return Number.isNaN(time.getTime()) ? written : moment(time);
  }

  function rewriteTimes() {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode;
      const isOurs = text.data.includes("UTC") && !text.parentElement.closest("pre, bdi, script");
      const rewritten = isOurs ? text.data.replace(WRITTEN, inOwnZone) : text.data;
      if (rewritten !== text.data) text.data = rewritten;
    }
  }

  new MutationObserver(rewriteTimes).observe(document.body, { childList: true, subtree: true });
  rewriteTimes();
}

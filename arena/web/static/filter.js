// The filter's controls show the filter that gave the rows, which is the one in the page's address.
"use strict";

// After Back, a browser would show what the reader last chose instead.
addEventListener("pageshow", () => {
  const asked = new URLSearchParams(location.search);
  for (const control of document.querySelectorAll("#filter [name]")) control.value = asked.get(control.name) ?? "";
});

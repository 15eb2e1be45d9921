// The report reads without this. It marks what scrolls, opens what is folded for printing, and shuts
// the contents once a section is chosen.
"use strict";

const SLACK = 1; // pixels, for rounding

// Part of a number reads as another number, so a cell that an edge would cut shows nothing.
function hideCutCells(box, scrolls) {
  const frame = box.getBoundingClientRect();
  const verdicts = [];
  for (const row of box.querySelectorAll("tr")) {
    const [label, ...cells] = row.cells;
    const left = Math.max(frame.left, label?.getBoundingClientRect().right ?? 0);
    for (const cell of cells) {
      const place = cell.getBoundingClientRect();
      const isWhole = place.left >= left - SLACK && place.right <= frame.right + SLACK;
      const couldBeWhole = place.width <= frame.right - left;
      verdicts.push([cell, scrolls && couldBeWhole && !isWhole]);
    }
  }
  for (const [cell, isCut] of verdicts) cell.classList.toggle("cut", isCut);
}

function mark(box) {
  const hidden = box.scrollWidth - box.clientWidth;
  const scrolls = hidden > SLACK;
  if (!scrolls && !box.classList.contains("scrolls")) return;
  box.classList.toggle("scrolls", scrolls);
  box.classList.toggle("more-left", box.scrollLeft > SLACK);
  box.classList.toggle("more-right", box.scrollLeft < hidden - SLACK);
  box.tabIndex = 0;
  hideCutCells(box, scrolls);
}

// Marking changes a box's height, which an observer may not do while it is being told.
const sizes = new ResizeObserver((changes) =>
  requestAnimationFrame(() => changes.forEach((change) => mark(change.target))),
);
for (const box of document.querySelectorAll(".scroll")) {
  sizes.observe(box);
  box.addEventListener("scroll", () => mark(box), { passive: true });
}

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  openedForPrint.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => openedForPrint.forEach((details) => (details.open = false)));

const contents = document.getElementById("contents");
contents.addEventListener("click", (event) => {
  if (event.target.closest("a")) contents.togglePopover?.(false);
});

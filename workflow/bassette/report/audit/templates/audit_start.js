// Puts the bench in the sheets' place, and brings the sheets up to date for paper.

// The grid's cells take over the anchors.
const sheetCells = [...byId("sheets").querySelectorAll("[id], [data-cell]")].map((cell) => [
  cell,
  placeNamed(cell.dataset.cell ?? cell.id),
]);
for (const [cell] of sheetCells) cell.removeAttribute("id");

/** All that lies around the bench, which a review replaces after each new audit. */
function preparePage() {
  byId("bench").hidden = byId("keys").hidden = false;
  for (const list of document.querySelectorAll("[data-roving]")) makeOneTabStop(list);
  // The browser itself makes a tab stop of a box that scrolls.
  for (const box of document.querySelectorAll(".scroll[tabindex]")) box.removeAttribute("tabindex");
}
preparePage();

addEventListener("beforeprint", () => {
  for (const [cell, place] of sheetCells) fillCell(cell, place);
  const folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

applyFilters();
// A short table leaves no empty window below it.
byId("bench").style.setProperty("--needed", `${(height + 3) * ROW_HEIGHT * 1.2}px`);
followAddress();

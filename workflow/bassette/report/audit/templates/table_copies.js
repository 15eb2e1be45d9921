// Every copy of a table shows its cells' details without this. It makes each copy one tab stop
// with arrow keys, and lets the pointer take over from a chosen cell.
"use strict";

{
  const LEAST_MOVE = 30; // pixels: less is a hand that shakes after a click
  const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

  const answers = (cell) => Boolean(cell?.querySelector(":scope > .detail"));

  /** The nearest cell that answers, in that direction. Headings and gaps are passed over. */
  const neighbour = (table, cell, [down, across]) => {
    let [row, column] = [cell.parentElement.rowIndex + down, cell.cellIndex + across];
    while (table.rows[row] && column >= 0 && column <= cell.parentElement.cells.length) {
      if (answers(table.rows[row].cells[column])) return table.rows[row].cells[column];
      [row, column] = [row + down, column + across];
    }
    return null;
  };

  const cellFor = (key, table, cell) => {
    const inRow = [...cell.parentElement.cells].filter(answers);
    if (key === "Home") return inRow[0];
    if (key === "End") return inRow.at(-1);
    return key in STEPS ? (neighbour(table, cell, STEPS[key]) ?? cell) : null;
  };

  for (const table of document.querySelectorAll("table:has(td > .detail)")) {
    const cells = [...table.querySelectorAll("td")].filter(answers);
    let stop = table.querySelector(".boxed") ?? cells[0];
    for (const cell of cells) cell.tabIndex = cell === stop ? 0 : -1;
    table.addEventListener("focusin", ({ target }) => {
      if (!answers(target)) return;
      stop.tabIndex = -1;
      stop = target;
      stop.tabIndex = 0;
    });
    table.addEventListener("keydown", (event) => {
      if (!answers(event.target) || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === "Escape") return event.target.blur();
      const next = cellFor(event.key, table, event.target);
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
  }

  let rested = null; // where the pointer was first seen since a cell was chosen
  addEventListener("focusin", () => {
    rested = null;
    document.body.classList.remove("pointing");
  });
  addEventListener("pointermove", ({ pointerType, clientX, clientY }) => {
    if (pointerType === "touch") return;
    rested ??= [clientX, clientY];
    if (Math.hypot(clientX - rested[0], clientY - rested[1]) >= LEAST_MOVE) document.body.classList.add("pointing");
  });
}

// Draws the grid: all of an ordinary table, and of a huge one only what is in view.

const viewport = byId("viewport");
const grid = byId("grid");
const ROW_HEIGHT = isCollated ? 44 : 28;
const CHARACTER_WIDTH = 9;
const CELL_PADDING = 42;
const LABEL_PADDING = 22;
const WIDEST_LABELS = 0.35; // of the window
const SPARE_LINES = 4; // drawn beyond each edge

let shownRows = []; // those that the filter leaves
let lineOfRow = new Map(); // where each stands among them
let drawn = ""; // the window that is drawn
let markedCells = []; // for the selection

let lefts; // of each column of a huge table, from the first

function measureColumns() {
  lefts = [0];
  for (const characters of data.widths.slice(1)) {
    lefts.push(lefts.at(-1) + characters * CHARACTER_WIDTH + CELL_PADDING);
  }
}
measureColumns();

const labelWidth = () =>
  Math.floor(Math.min(data.widths[0] * CHARACTER_WIDTH + LABEL_PADDING, innerWidth * WIDEST_LABELS));
const clamp = (number, least, most) => Math.max(least, Math.min(number, most));
const range = (from, to) => Array.from({ length: to - from }, (_, step) => from + step);

function showRows(rows) {
  shownRows = rows.filter((row) => row !== MARGIN);
  lineOfRow = indexOf(shownRows).set(MARGIN, MARGIN);
}

/** The first line and the one past the last, and the same for the columns. */
function windowInView() {
  if (!data.isHuge) return [0, shownRows.length, 0, width];
  const { scrollLeft, clientWidth, clientHeight } = viewport;
  const lines = Math.ceil(clientHeight / ROW_HEIGHT);
  const top = clamp(Math.floor(viewport.scrollTop / ROW_HEIGHT), 0, shownRows.length - lines);
  return [
    Math.max(0, top - SPARE_LINES),
    Math.min(shownRows.length, top + lines + SPARE_LINES),
    Math.max(0, countBelow(lefts, scrollLeft) - SPARE_LINES),
    Math.min(width, countBelow(lefts, scrollLeft + clientWidth) + SPARE_LINES),
  ];
}

function sized(made, side, pixels) {
  made.style[side] = `${pixels}px`;
  return made;
}

const spacer = (tag) => element(tag, { class: "spacer", "aria-hidden": "true" });

function spacerRow(lines) {
  const row = spacer("tr");
  row.append(sized(spacer("td"), "height", lines * ROW_HEIGHT));
  return row;
}

function paintCell(cell, place) {
  fillCell(cell, place, view.witness, data.isHuge);
  cell.classList.toggle("passed", !isMargin(place) && isPassedOver(place));
  cell.classList.toggle("displaced", Boolean(runAt(place)));
  return cell;
}

/** Those of these places that are drawn. */
function repaint(places) {
  for (const place of places) {
    const cell = byId(anchorOf(place));
    if (cell) paintCell(cell, place);
  }
  markSelected();
}

function gridCell(row, column) {
  const place = placeAt(row, column);
  const role = row === MARGIN ? "columnheader" : column === MARGIN ? "rowheader" : "gridcell";
  const attributes = { id: anchorOf(place), role, "aria-colindex": column + 2, tabindex: -1 };
  return paintCell(element(isMargin(place) ? "th" : "td", attributes), place);
}

function gridRow(row, columns) {
  const cells = columns.map((column) => gridCell(row, column));
  const padded = data.isHuge ? [spacer("td"), ...cells, spacer("td")] : cells;
  return element("tr", { "aria-rowindex": lineOfRow.get(row) + 2 }, gridCell(row, MARGIN), padded);
}

function columnSizes(left, right) {
  const own = range(left, right).map((column) => lefts[column + 1] - lefts[column]);
  const sizes = [labelWidth(), lefts[left], ...own, lefts[width] - lefts[right]];
  sized(grid, "width", labelWidth() + lefts[width]);
  return element("colgroup", {}, sizes.map((size) => sized(element("col"), "width", size)));
}

/** Nothing is done if the same window is in view, unless what it holds `hasChanged`. */
function drawGrid(hasChanged = false) {
  const [top, bottom, left, right] = windowInView();
  if (!hasChanged && drawn === String([top, bottom, left, right])) return;
  drawn = String([top, bottom, left, right]);
  const hadFocus = viewport.contains(document.activeElement);
  const columns = range(left, right);
  const rows = range(top, bottom).map((line) => gridRow(shownRows[line], columns));
  const body = data.isHuge ? [spacerRow(top), ...rows, spacerRow(shownRows.length - bottom)] : rows;
  const { scrollTop, scrollLeft } = viewport;
  grid.replaceChildren(
    ...(data.isHuge ? [columnSizes(left, right)] : []),
    element("thead", {}, gridRow(MARGIN, columns)),
    element("tbody", {}, body),
  );
  grid.setAttribute("aria-rowcount", shownRows.length + 1);
  grid.setAttribute("aria-colcount", width + 1);
  Object.assign(viewport, { scrollTop, scrollLeft });
  markSelected();
  if (hadFocus) focusGrid();
}

const selectedCell = () => (view.selected === null ? null : byId(anchorOf(view.selected)));
const focusGrid = () => (selectedCell() ?? viewport).focus({ preventScroll: true });

/** The grid is one tab stop: the selected cell, or the viewport while that isn't drawn. */
function markSelected() {
  for (const marked of markedCells) {
    marked.removeAttribute("aria-selected");
    marked.classList.remove("current", "in-run");
    marked.tabIndex = -1;
  }
  const cell = selectedCell();
  const run = runAround(view.selected).flatMap((place) => byId(anchorOf(place)) ?? []);
  const margins = cell?.matches("td") ? [cell.parentElement.cells[0], grid.tHead.rows[0].cells[cell.cellIndex]] : [];
  for (const one of run) one.classList.add("in-run");
  for (const one of margins) one.classList.add("current");
  markedCells = [...run, ...margins, ...(cell ? [cell] : [])];
  viewport.tabIndex = cell ? -1 : 0;
  if (!cell) return;
  cell.setAttribute("aria-selected", "true");
  cell.tabIndex = 0;
}

/** Scroll so that the selected cell is clear of the headings and the row labels, which stay in view. */
function revealSelected() {
  const [row, column] = [rowOf(view.selected), columnOf(view.selected)];
  if (!selectedCell()) {
    if (row !== MARGIN) viewport.scrollTop = lineOfRow.get(row) * ROW_HEIGHT - viewport.clientHeight / 2;
    if (column !== MARGIN) viewport.scrollLeft = lefts[column] - viewport.clientWidth / 3;
    drawGrid();
  }
  const cell = selectedCell().getBoundingClientRect();
  const corner = grid.tHead.rows[0].cells[0].getBoundingClientRect();
  const frame = viewport.getBoundingClientRect();
  const room = Math.min(cell.height, (viewport.clientHeight - corner.height - cell.height) / 2);
  const below = cell.bottom + room - frame.top - viewport.clientHeight;
  const beyond = cell.right - frame.left - viewport.clientWidth;
  if (row !== MARGIN) viewport.scrollTop += Math.min(Math.max(below, 0), cell.top - room - corner.bottom);
  if (column !== MARGIN) viewport.scrollLeft += Math.min(Math.max(beyond, 0), cell.left - corner.right);
  drawGrid();
}

grid.classList.toggle("windowed", data.isHuge);
grid.style.setProperty("--row", `${ROW_HEIGHT}px`);
viewport.addEventListener("scroll", () => drawGrid());
addEventListener("resize", () => drawGrid(data.isHuge));

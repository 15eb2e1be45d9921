// The selection, the filters and the keys.

const statusFilter = byId("status-filter");
const witnessFilter = byId("witness-filter");
const onSelection = []; // functions that are told of each new selection
const shortcuts = { n: () => step(1), p: () => step(-1) };
let isShortcut = (event) => event.key.toLowerCase() in shortcuts; // a review is warier
let stops = []; // the places that Next and Previous go to

function listFilters() {
  const options = Object.entries(FILTERS).map(([status, { name }]) => {
    const count = pickedBy(status).length;
    const label = `${name} (${count.toLocaleString("en")})`;
    return (count || status === view.status) && element("option", { value: status }, label);
  });
  statusFilter.replaceChildren(element("option", { value: "" }, "All"), ...options.filter(Boolean));
  statusFilter.value = view.status;
  witnessFilter.value = view.witness ? data.witnesses.indexOf(view.witness) : "";
  stops = pickedBy(view.status || "faults");
}

/** Rows with nothing that the filter picks are put away. */
function applyFilters() {
  listFilters();
  showRows(view.status ? [...new Set(stops.map(rowOf))] : range(0, data.rows.length));
  if (view.selected === null || !lineOfRow.has(rowOf(view.selected))) {
    view.selected = stops[0] ?? (shownRows.length ? placeAt(shownRows[0], 0) : null);
  }
  drawGrid(true);
  showSelection();
}

function showProgress() {
  const before = countBelow(stops, view.selected);
  const count = stops.length.toLocaleString("en");
  const name = FILTERS[view.status || "faults"].name;
  const position = stops[before] === view.selected ? `${(before + 1).toLocaleString("en")} of ` : "";
  byId("progress").textContent = `${sentence(name).slice(0, -1)}: ${stops.length ? position + count : "none"}`;
}

function showSelection() {
  if (view.selected !== null) revealSelected();
  markSelected();
  showDetails();
  showProgress();
  for (const tell of onSelection) tell();
}

let isSelectionOurs = true; // until the reader has chosen a cell

function select(place) {
  view.selected = place;
  isSelectionOurs = false;
  if (lineOfRow.has(rowOf(place))) showSelection();
  else {
    view.status = "";
    applyFilters();
  }
  byId("details").scrollTop = 0;
  byId("bench").scrollIntoView({ block: "nearest" });
  focusGrid();
}

/** To the next stop, or the previous, and round again from the other end. */
function step(direction) {
  if (!stops.length) return;
  const isAtFirst = isSelectionOurs && direction > 0 && view.selected === stops[0];
  const index = direction > 0 ? countBelow(stops, view.selected + 1) : countBelow(stops, view.selected) - 1;
  select(isAtFirst ? stops[0] : stops.at(index % stops.length));
}

function moveInGrid(event) {
  if (view.selected === null || event.altKey) return;
  const [line, column] = [lineOfRow.get(rowOf(view.selected)), columnOf(view.selected)];
  const page = Math.max(1, Math.floor(viewport.clientHeight / ROW_HEIGHT) - 2);
  const isFar = event.ctrlKey || event.metaKey;
  const target = {
    ArrowUp: [line - 1, column],
    ArrowDown: [line + 1, column],
    ArrowLeft: [line, column - 1],
    ArrowRight: [line, column + 1],
    PageUp: [line - page, column],
    PageDown: [line + page, column],
    Home: [isFar ? 0 : line, 0],
    End: [isFar ? Infinity : line, Infinity],
  }[event.key];
  if (!target) return;
  event.preventDefault();
  select(placeAt(shownRows[clamp(target[0], 0, shownRows.length - 1)], clamp(target[1], 0, width - 1)));
}

function findRow(event) {
  const wanted = event.target.value.trim();
  if (event.key !== "Enter" || !wanted) return;
  const exactly = data.rows.indexOf(wanted);
  const row = exactly >= 0 ? exactly : data.rows.findIndex((label) => label.startsWith(wanted));
  if (row >= 0) select(placeAt(row, columnOf(view.selected ?? 0)));
  else byId("progress").textContent = `No row is labelled ${wanted}`;
}

const isControl = (target) => target.matches("input, select, option, textarea, button, summary, a[href]");
const controlsIn = (list) => [...list.querySelectorAll("a[href], button, summary")];

/** Tab comes to one of a list's links, and the arrows to the rest. */
function makeOneTabStop(list, stop = controlsIn(list)[0]) {
  for (const control of controlsIn(list)) control.tabIndex = control === stop ? 0 : -1;
}

function moveInList(event) {
  const list = event.target.closest("[data-roving]");
  const direction = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!list || !direction) return;
  const isFolded = (control) => !control.matches("summary") && control.closest("details:not([open])");
  const controls = controlsIn(list).filter((control) => !isFolded(control));
  const next = controls.includes(event.target) && controls[controls.indexOf(event.target) + direction];
  if (!next) return;
  event.preventDefault();
  makeOneTabStop(list, next);
  next.focus();
}

function followAddress() {
  const place = placeNamed(location.hash);
  if (place !== null) select(place);
}

viewport.addEventListener("keydown", moveInGrid);
grid.addEventListener("click", (event) => {
  const place = placeNamed(event.target.closest("td")?.id ?? "");
  if (place !== null) select(place);
});
// A press that ends elsewhere moves the focus without a click.
grid.addEventListener("focusin", (event) => {
  const place = placeNamed(event.target.id);
  if (place !== null && place !== view.selected) select(place);
});
document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href") ?? "";
  const place = placeNamed(address);
  if (place === null || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", address); // so that Back returns to the link
  select(place);
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (isControl(event.target) || event.key.length !== 1) return moveInList(event);
  if (!isShortcut(event)) return;
  event.preventDefault();
  shortcuts[event.key.toLowerCase()](event);
});
addEventListener("hashchange", followAddress);
for (const filter of [statusFilter, witnessFilter]) {
  filter.addEventListener("change", () => {
    view.status = statusFilter.value;
    view.witness = data.witnesses[witnessFilter.value] ?? null;
    applyFilters();
  });
}
byId("next").addEventListener("click", () => step(1));
byId("previous").addEventListener("click", () => step(-1));
byId("find-row").addEventListener("keydown", findRow);

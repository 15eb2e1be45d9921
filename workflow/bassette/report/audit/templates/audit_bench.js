// The selection, the filters and the keys.

const statusFilter = byId("status-filter");
const witnessFilter = byId("witness-filter");
const onSelection = []; // functions that are told of each new selection, and of changes to it
const shortcuts = { n: () => step(1), p: () => step(-1) };
let isShortcut = (event) => event.key.toLowerCase() in shortcuts; // a review is warier
const picked = {}; // by filter, its places in order
let stops = []; // the places that Next and Previous go to

const steppedBy = () => view.status || "faults";
// Under these a run is one stop. What is to review has been counted so already.
const BY_THE_RUN = ["faults", "queried", "displaced", "decided"];
const goesWithItsRun = (place) =>
  runAt(place) && BY_THE_RUN.includes(steppedBy()) && !(steppedBy() === "faults" && isFault(place, view.witness));

/** Of these picked places, a run's first stands for the rest. */
function stopsAmong(places) {
  const runs = new Set();
  return places.filter((place) => !goesWithItsRun(place) || (!runs.has(runAt(place)) && runs.add(runAt(place))));
}

function listFilters() {
  const options = Object.entries(FILTERS).map(([status, { name }]) => {
    const count = picked[status].length;
    const label = `${name} (${count.toLocaleString("en")})`;
    return (count || status === view.status) && element("option", { value: status }, label);
  });
  statusFilter.replaceChildren(element("option", { value: "" }, "All"), ...options.filter(Boolean));
  statusFilter.value = view.status;
  witnessFilter.value = view.witness ? data.witnesses.indexOf(view.witness) : "";
}

function pickAll() {
  for (const status in FILTERS) picked[status] = pickedBy(status);
  stops = stopsAmong(picked[steppedBy()]);
  listFilters();
}

/** As `pickAll`, where only these places have changed. */
function pickAgain(places) {
  for (const status in FILTERS) {
    for (const place of places) setAmong(picked[status], place, picks(status, place));
  }
  const affected = new Set(places);
  for (const run of new Set(places.map(runAround))) for (const place of run) affected.add(place);
  const among = new Set(stopsAmong([...affected].filter((place) => picks(steppedBy(), place)).sort(ascending)));
  for (const place of affected) setAmong(stops, place, among.has(place));
  listFilters();
}

/** Those with anything that the filter picks, and the whole of each run. */
function rowsPicked() {
  if (!view.status) return range(0, height);
  const places = [picked[view.status], ...new Set(stops.map(runAround))].flat();
  return [...new Set(places.map(rowOf))].sort(ascending);
}

/** The other rows are put away. The headings never are, so the selection itself moves on from one. */
function applyFilters() {
  pickAll();
  showRows(rowsPicked());
  const row = view.selected === null ? null : rowOf(view.selected);
  if (!lineOfRow.has(row) || (row === MARGIN && isPassedOver(view.selected))) {
    view.selected = stops[0] ?? (shownRows.length ? placeAt(shownRows[0], 0) : null);
  }
  drawGrid(true);
  showSelection();
}

const isStop = (place) => stops[countBelow(stops, place)] === place;
/** The place, or the stop that stands for its run. */
const stopFor = (place) => (goesWithItsRun(place) && runAround(place).filter(goesWithItsRun).find(isStop)) || place;

function showProgress() {
  const stop = stopFor(view.selected);
  const position = isStop(stop) ? `${(countBelow(stops, stop) + 1).toLocaleString("en")} of ` : "";
  const tally = stops.length ? position + stops.length.toLocaleString("en") : "none";
  const remark = stops.length < picked[steppedBy()].length ? ", counting a run as one" : "";
  byId("progress").textContent = `${sentence(FILTERS[steppedBy()].name).slice(0, -1)}: ${tally}${remark}`;
}

/** All that is said of the selected cell. */
function showSelected() {
  showDetails();
  showProgress();
  for (const tell of onSelection) tell();
}

function showSelection() {
  if (view.selected !== null) revealSelected();
  markSelected();
  showSelected();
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
  const from = stopFor(view.selected);
  const index = direction > 0 ? countBelow(stops, from + 1) : countBelow(stops, from) - 1;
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
    PageUp: [Math.max(line - page, Math.min(line, 0)), column],
    PageDown: [line + page, column],
    Home: [isFar ? 0 : line, 0],
    End: [isFar ? Infinity : line, Infinity],
  }[event.key];
  if (!target) return;
  event.preventDefault();
  const row = shownRows[Math.min(target[0], shownRows.length - 1)] ?? MARGIN;
  select(placeAt(row, clamp(target[1], MARGIN, width - 1)));
}

function findRow(event) {
  const wanted = event.target.value.trim();
  if (event.key !== "Enter" || !wanted) return;
  const labels = range(0, height).map((row) => rowName(row));
  const exactly = labels.indexOf(wanted);
  const row = exactly >= 0 ? exactly : labels.findIndex((label) => label.startsWith(wanted));
  if (row >= 0) select(placeAt(row, view.selected === null ? 0 : columnOf(view.selected)));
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
  const place = placeNamed(event.target.closest("td, th")?.id ?? "");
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

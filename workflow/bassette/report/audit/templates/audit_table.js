// The table as data (see grid_data.py). A place is a number, counted row by row from the corner.
// These files are joined into one module, in the order that audit.html gives.

const MARGIN = -1; // the column of the labels, and the row of the headings

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("audit-data").textContent);
const [height, width] = [data.edition.rows.length, data.edition.columns.length];
const isCollated = data.witnesses.length > 1;

const rowOf = (place) => Math.floor(place / (width + 1)) + MARGIN;
const columnOf = (place) => (place % (width + 1)) + MARGIN;
const placeAt = (row, column) => (row - MARGIN) * (width + 1) + column - MARGIN;
const isMargin = (place) => rowOf(place) === MARGIN || columnOf(place) === MARGIN;
const anchorOf = (place) => `cell-${rowOf(place)}-${columnOf(place)}`;
const ascending = (one, other) => one - other;

/** With its section, in a table that has several. */
function rowName(row, label = edition.rows[row]) {
  const section = data.sections[row] ?? "";
  return label.toLowerCase().startsWith(section.toLowerCase()) ? label : `${section} ${label}`;
}

function nameOf(place) {
  const [row, heading] = [rowOf(place), edition.columns[columnOf(place)]];
  if (row === MARGIN) return heading === undefined ? "Heading of the labels" : `Heading of column ${heading}`;
  return heading === undefined ? `Label of row ${rowName(row)}` : `Row ${rowName(row)}, column ${heading}`;
}

/** The place that an anchor names, or null. */
function placeNamed(anchor) {
  const [, row, column] = (/^#?cell-(-1|\d+)-(-1|\d+)$/.exec(anchor) ?? []).map(Number);
  return row < height && column < width ? placeAt(row, column) : null;
}

/** An element. Strings among its children become text, and never markup. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.flat().filter(Boolean));
  return made;
}

function unpacked(field, index) {
  if (!field.values) return field.all;
  return field.values[field.codes ? field.codes[index] : index];
}

/** Each place's position in its own list. */
function indexOf(...lists) {
  const index = new Map();
  for (const places of lists) places.forEach((place, position) => index.set(place, position));
  return index;
}

/** How many of these ascending numbers are less than `limit`. */
function countBelow(numbers, limit) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Puts a number among these ascending ones, or takes it out. */
function setAmong(numbers, number, belongs) {
  const position = countBelow(numbers, number);
  const isThere = numbers[position] === number;
  if (belongs && !isThere) numbers.splice(position, 0, number);
  if (!belongs && isThere) numbers.splice(position, 1);
}

let placeIndex;

/** Of the table or a witness: the labels and headings are packed apart from the entries. */
const partFor = (whole, place) => (isMargin(place) ? whole.margin : whole);

/** One field of a witness's cell, or undefined if it has no cell there. */
function fieldOf(witness, place, name) {
  const index = witness.index.get(place);
  if (index === undefined) return undefined;
  const [field, ahead] = [partFor(witness, place).fields[name], witness.ahead.get(place)];
  if (ahead && name in ahead) return ahead[name];
  return field ? unpacked(field, index) : null;
}

/** What each witness that has this cell says, in their order. */
function readingsAt(place) {
  return data.witnesses
    .filter((witness) => witness.index.has(place))
    .map((witness) => {
      const reading = { witness, at: place };
      for (const name in witness.fields) {
        const value = fieldOf(witness, place, name);
        reading[name] = value === true ? reading.printed : value;
      }
      return reading;
    });
}

// As an EditionRecord, but that `entries` has the labels' too, by place.
const edition = { entries: new Map() };
const placesInRun = new Map(); // ascending, by the run's index
const decisionsById = new Map(); // as each was last heard of

function noteDecision(decision) {
  // An entry that its run's emendation leaves in place has that decision as a keep.
  const known = decisionsById.get(decision.id);
  decisionsById.set(decision.id, known?.action === "emend" ? { ...decision, action: "emend" } : decision);
}

function setEntry(place, entry) {
  const before = edition.entries.get(place)?.run ?? null;
  if (before !== null) setAmong(placesInRun.get(before), place, false);
  if (entry) edition.entries.set(place, entry);
  else edition.entries.delete(place);
  entry?.decisions?.forEach(noteDecision);
  if (!entry || entry.run === null) return;
  if (!placesInRun.has(entry.run)) placesInRun.set(entry.run, []);
  setAmong(placesInRun.get(entry.run), place, true);
}

/** Takes in what has changed, and gives the places. The cost is that of the changes alone. */
function adoptChanges({ entries, labels, removed = [], ...others }) {
  const changes = [
    ...removed.map(([row, column]) => [placeAt(row, column), null]),
    ...[...labels, ...entries].map((entry) => [placeAt(entry.row_index, entry.column_index), entry]),
  ];
  for (const [place, entry] of changes) setEntry(place, entry);
  others.stale?.forEach(noteDecision);
  Object.assign(edition, others);
  return changes.map(([place]) => place);
}

function adoptEdition(record) {
  for (const known of [edition.entries, placesInRun, decisionsById]) known.clear();
  adoptChanges(record);
}

/** Whatever follows from the cells of `data`, which a review replaces after each new audit. */
function indexCells() {
  placeIndex = indexOf(data.places, data.margin.places);
  for (const witness of data.witnesses) {
    witness.index = indexOf(witness.places, witness.margin.places);
    witness.ahead = new Map(); // by place, the fields of a retranscription that `data` lacks as yet
  }
}
indexCells();
adoptEdition(data.edition);

const entryAt = (place) => edition.entries.get(place);
const decisionsAt = (place) => entryAt(place)?.decisions ?? [];
const noteOn = (place, witness) => entryAt(place)?.readings.find((one) => one.witness === witness.name);
const runAt = (place) => edition.runs[entryAt(place)?.run];
/** The places of the displaced run that this one lies in, or none. */
const runAround = (place) => placesInRun.get(entryAt(place)?.run) ?? [];
const isOnRun = (decision) => decision.part === "run";

/** Those on its run, which need not reach every cell, and then its own. */
function decisionsBearingOn(place) {
  const onRun = new Set(runAround(place).flatMap(decisionsAt).filter(isOnRun).map((one) => one.id));
  const own = decisionsAt(place).filter((one) => !onRun.has(one.id));
  return [...[...onRun].map((id) => decisionsById.get(id)), ...own];
}

/** What the edition reads. */
function textAt(place) {
  const [entry, row, column] = [entryAt(place), rowOf(place), columnOf(place)];
  if (row === MARGIN) return column === MARGIN ? edition.corner : edition.columns[column];
  if (column === MARGIN) return edition.rows[row];
  if (entry) return entry.text ?? "";
  const first = data.witnesses.find((witness) => witness.index.has(place));
  return first ? fieldOf(first, place, "printed") : "";
}

function isRejected(place, witness) {
  const entry = entryAt(place);
  if (!entry || !witness.index.has(place) || entry.text_witnesses?.includes(witness.name)) return false;
  return fieldOf(witness, place, "printed") !== textAt(place);
}

/** How a place is marked, for one witness or for all. Empty where there is no cell. */
function markingAt(place, witness) {
  if (!witness) {
    if (data.witnesses.some((one) => one.ahead.has(place))) return "unchecked";
    return placeIndex.has(place) ? unpacked(partFor(data, place).markings, placeIndex.get(place)) : "";
  }
  const own = fieldOf(witness, place, "marking") ?? "";
  const entry = entryAt(place);
  if (entry?.sharing_a_fault?.includes(witness.name)) return "shared";
  return own !== "fault" && entry?.kind === "variant" && isRejected(place, witness) ? "variant" : own;
}

/** Storage may be refused to a page, which must work all the same. */
function stored(area, key, value) {
  const name = `bassette:${data.title}:${key}`;
  try {
    if (value === undefined) return JSON.parse(window[area].getItem(name));
    if (value === null) window[area].removeItem(name);
    else window[area].setItem(name, JSON.stringify(value));
  } catch {
    // It lasts as long as the page, then.
  }
  return null;
}

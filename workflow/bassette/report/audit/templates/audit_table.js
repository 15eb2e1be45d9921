// The table as data (see grid_data.py). A place is a number: row * width + column.
// These files are joined into one module, in the order that audit.html gives.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("audit-data").textContent);
const width = data.columns.length;
const isCollated = data.witnesses.length > 1;

const rowOf = (place) => Math.floor(place / width);
const columnOf = (place) => place % width;
const placeAt = (row, column) => row * width + column;
const anchorOf = (place) => `cell-${rowOf(place)}-${columnOf(place)}`;
const nameOf = (place) => `Row ${data.rows[rowOf(place)]}, column ${data.columns[columnOf(place)]}`;

/** The place that an anchor names, or null. */
function placeNamed(anchor) {
  const [, row, column] = (/^#?cell-(\d+)-(\d+)$/.exec(anchor) ?? []).map(Number);
  return row < data.rows.length && column < width ? placeAt(row, column) : null;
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

function indexOf(places) {
  const index = new Map();
  places.forEach((place, position) => index.set(place, position));
  return index;
}

let placeIndex;

/** One field of a witness's cell, or undefined if it has no cell there. */
function fieldOf(witness, place, name) {
  const index = witness.index.get(place);
  return index === undefined ? undefined : unpacked(witness.fields[name], index);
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

const edition = { entries: new Map(), counts: {}, stale: [] };

function adoptEdition({ entries, counts, stale }) {
  const placed = entries.map((entry) => [placeAt(entry.row_index, entry.column_index), entry]);
  Object.assign(edition, { entries: new Map(placed), counts, stale });
}

/** Whatever follows from `data`, which a review replaces after each new audit. */
function indexData() {
  placeIndex = indexOf(data.places);
  for (const witness of data.witnesses) witness.index = indexOf(witness.places);
  adoptEdition(data.edition);
}
indexData();

const entryAt = (place) => edition.entries.get(place);
const decisionsAt = (place) => entryAt(place)?.decisions ?? [];
const noteOn = (place, witness) => entryAt(place)?.readings.find((one) => one.witness === witness.name);

/** What the edition reads. */
function textAt(place) {
  const entry = entryAt(place);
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
  if (!witness) return placeIndex.has(place) ? unpacked(data.markings, placeIndex.get(place)) : "";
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

// What a cell shows, and which cells a filter picks.

const DECIDED = { kept: "✓", emended: "✎" };
const BASES = { chosen: "not yet reviewed", kept: "kept", emended: "emended" };

// The pointer and the keyboard both change `selected`, and nothing else says what is shown.
const view = { selected: null, status: "", witness: null };

const isFault = (place, witness) => ["shared", "fault"].includes(markingAt(place, witness));
const concerned = (witness) => (witness ? [witness] : data.witnesses);
const isQueried = (place, witness) =>
  (entryAt(place)?.queries ?? []).some((query) => !witness || query.witness === witness.name);
function isToReview(place, witness) {
  if (!entryAt(place)?.to_review) return false;
  if (!witness || markingAt(place, witness) === "suspect") return true;
  return isFault(place, witness) || isQueried(place, witness) || isRejected(place, witness);
}

const isVariant = (place, witness) =>
  entryAt(place)?.kind === "variant" && (!witness || witness.index.has(place));
const isOmitted = (place, witness) =>
  concerned(witness).some((one) => noteOn(place, one)?.status === "omitted");
const hasDecision = (state) => (place) => decisionsAt(place).some((one) => one.state === state);

/** A filter that picks only places in the apparatus. */
const inApparatus = (name, picks) => ({ name, picks, candidates: () => [...edition.entries.keys()] });

/** A filter on one field of the witnesses' cells. Most values occur nowhere, and cost no search. */
function byField(name, field, value) {
  const occursIn = (witness) => (witness.fields[field].values ?? [witness.fields[field].all]).includes(value);
  return {
    name,
    picks: (place, witness) => concerned(witness).some((one) => fieldOf(one, place, field) === value),
    candidates: (witness) => [...data.margin.places, ...(concerned(witness).some(occursIn) ? data.places : [])],
  };
}

const isFaultThat = (opinion) => (place, witness) =>
  concerned(witness).some((one) => isFault(place, one) && fieldOf(one, place, "opinion") === opinion);
const hasMarking = (marking) => (place, witness) => markingAt(place, witness) === marking;
const STATUSES = ["error", "missing", "illegible"];
const isIdentified = data.fault === "departure"; // the formula was found, and need not be the author's
const statusName = (status) => (isIdentified && status === "error" ? "another value" : status);
const LESSER_MARKINGS = ["suspect", "last_digit", "noise", "unchecked", "rounded", "exact", "blank", "bare"];

// Each says whether it `picks` a place, in one witness or in any.
const FILTERS = {
  faults: inApparatus(`${data.fault}s`, (place, witness) => isFault(place, witness) || isQueried(place, witness)),
  queried: inApparatus("queried", isQueried),
  displaced: inApparatus("displaced", (place) => Boolean(runAt(place))),
  ...(isCollated && {
    shared: inApparatus(`shared ${data.fault}s`, hasMarking("shared")),
    fault: inApparatus(`${data.fault}s in one witness`, hasMarking("fault")),
    variant: inApparatus("variants", isVariant),
    omitted: inApparatus("omitted", isOmitted),
  }),
  ...(data.scans.pages.length && {
    printed: inApparatus("probably so printed", isFaultThat("printed")),
    misread: inApparatus("probably misread", isFaultThat("misread")),
    unsure: byField("every doubtful reading", "opinion", "misread"),
  }),
  to_review: inApparatus("to review", isToReview),
  decided: inApparatus("decided", hasDecision("applied")),
  stale: inApparatus("stale decisions", hasDecision("stale")),
  ...Object.fromEntries(STATUSES.map((status) => [status, byField(statusName(status), "status", status)])),
  ...Object.fromEntries(LESSER_MARKINGS.map((marking) => [marking, byField(data.names[marking], "marking", marking)])),
};

const picks = (status, place) => FILTERS[status].picks(place, view.witness);

function pickedBy(status) {
  const candidates = FILTERS[status].candidates(view.witness);
  return candidates.filter((place) => picks(status, place)).sort(ascending);
}

/** A run is shown whole, though a filter picks only a part of it. */
const isPassedOver = (place) => Boolean(view.status) && !picks(view.status, place) && !runAt(place);

const isAtFault = (place, witness) => ["shared", "fault"].includes(markingAt(place, witness));

/** The readings that the edition doesn't follow, each with its sigla, and the `sign` if at fault. */
function rejectedAt(place, sign) {
  const sigla = new Map();
  const faulty = new Set();
  for (const witness of data.witnesses.filter((one) => isRejected(place, one))) {
    const text = fieldOf(witness, place, "printed");
    sigla.set(text, [...(sigla.get(text) ?? []), isCollated ? witness.siglum : "for"]);
    if (isAtFault(place, witness)) faulty.add(text);
  }
  return [...sigla].map(([text, signs]) => [
    element("span", { class: "siglum" }, signs.join(" ")),
    ` ${text || "(empty)"} `,
    ...(sign && faulty.has(text) ? [element("span", { class: "mark" }, sign)] : []),
  ]);
}

/** As the macro `cell` in audit_grid.html, or as one `witness` reads. `isLow` allows two lines only. */
function fillCell(cell, place, witness = null, isLow = false) {
  const marking = markingAt(place, witness);
  const basis = entryAt(place)?.basis;
  // A sign of fault must not stand beside a reading that is none.
  const faulty = witness || !isCollated ? [] : data.witnesses.filter((one) => isAtFault(place, one));
  const isSpared = faulty.length > 0 && faulty.every((one) => isRejected(place, one));
  const signs = (isSpared ? "" : (data.signs[marking] ?? "")) + (DECIDED[basis] ?? "");
  // A row that the witness lacks still needs its label.
  const own = (witness && fieldOf(witness, place, "printed")) ?? (witness && !isMargin(place) ? "" : textAt(place));
  const text = columnOf(place) === MARGIN ? rowName(rowOf(place), own) : own;
  const rejected = witness ? [] : rejectedAt(place, isSpared && data.signs[marking]);
  const lines = isLow && rejected.length ? [rejected.flat()] : rejected;
  const spoken = [data.signs[marking] && data.names[marking], basis in DECIDED && basis].filter(Boolean);
  const mark = signs ? { class: "mark", role: "img", "aria-label": spoken.join(", ") } : { class: "mark" };
  cell.className = marking;
  if (isMargin(place)) cell.title = text;
  cell.replaceChildren(
    text,
    element("span", mark, signs),
    ...(isLow && !isCollated ? [] : lines.map((line) => element("small", {}, line))),
  );
}

// The editor's decisions. What is typed is kept for its cell, in the browser, until it is saved.

const form = byId("decide");
const fields = form.elements;
const TYPED = ["read", "witness", "reason", "by"];
const PROMPTS = { emend: "Emend to", retranscribe: "The page has" };
const RUN_KEYS = { s: "keep", b: "emend" };
const MOST_NUMBERED = 9;
const NOTHING_TO_PUT_BACK = "The edition has no value here that could be put back.";
const REASON_WAITS = "The reason will be saved with your decision on this cell.";

const drafts = new Map();
let action = ""; // that the form is open for
let formPlace = null;
const unsaved = new Map(); // by place, a failed save: its `decision`, `error` and `status`
const onItsWay = new Map(); // by place, the last decision or reason that awaits an answer

/** Each text with how often it has come before. */
function withRepeats(texts) {
  const counts = new Map();
  return texts.map((text) => [text, counts.set(text, (counts.get(text) ?? -1) + 1).get(text)]);
}

const filedRows = withRepeats(data.filed.rows.map((label, row) => rowName(row, label)));
const filedColumns = withRepeats(data.filed.columns);

/** By the files' labels, so that a draft stays with its cell when a row is added or a label corrected. */
function draftKey(place) {
  const [row, rowRepeats] = filedRows[rowOf(place)] ?? ["", MARGIN];
  const [column, columnRepeats] = filedColumns[columnOf(place)] ?? ["", MARGIN];
  return `draft:Row ${row}, column ${column}:${rowRepeats}:${columnRepeats}`;
}

/** The decision that a reason would go to: the one just made, or else the last. */
function standingAt(place) {
  const applied = decisionsBearingOn(place).filter((one) => one.state === "applied");
  return applied.find((one) => one.id === made.at(-1)?.id) ?? applied.at(-1);
}

const draftAt = (place) => drafts.get(place) ?? stored("localStorage", draftKey(place)) ?? {};
const presentRemarks = (place) => onItsWay.get(place) ?? standingAt(place) ?? {};
// A field drops the line ends of a reason that was written by hand, and would join its words.
const presentReason = (place) => (presentRemarks(place).reason ?? "").replace(/\s+/g, " ").trim();
const typedRemarks = () => Object.fromEntries(["reason", "by", "editor"].map((name) => [name, fields[name].value.trim()]));
const canDecide = () => placeIndex.has(view.selected);

function setDraft(place, draft) {
  drafts.set(place, draft ?? {});
  stored("localStorage", draftKey(place), draft);
}

function keepDraft() {
  if (formPlace === null) return;
  const typed = Object.fromEntries(TYPED.map((name) => [name, fields[name].value]));
  setDraft(formPlace, action || typed.reason ? { action, ...typed } : null);
}

function openFor(chosen) {
  action = chosen;
  byId("new-text").hidden = !(action in PROMPTS);
  byId("new-text").firstElementChild.textContent = PROMPTS[action] ?? "";
  byId("of-witness").hidden = action !== "retranscribe" || !isCollated;
  byId("signing").hidden = !action;
  for (const name in PROMPTS) byId(name).setAttribute("aria-pressed", name === action);
  // On a small screen the form takes room from the grid.
  const room = viewport.clientHeight;
  byId("bench").classList.toggle("typing", Boolean(action));
  if (![room, 0].includes(viewport.clientHeight) && view.selected !== null) revealSelected();
  showSight();
}

/** On a small screen the form pushes the details away, so it repeats the cell's name and its print. */
function showSight() {
  if (!action) return byId("sight").replaceChildren();
  const readings = data.scans.pages.length ? readingsAt(formPlace) : [];
  const meant = action === "retranscribe" ? readings.filter((one) => one.witness === chosenWitness()) : readings;
  const reading = meant.find((one) => picturesOf(one));
  const name = element("strong", {}, nameOf(formPlace), reading && isCollated && `, in ${reading.witness.name}`);
  byId("sight").replaceChildren(name, reading ? picturesOf(reading).crop : "");
}

/** A phone's keyboard shortens the window after the field has taken the focus. */
function keepInSight() {
  if (!form.contains(document.activeElement) || !byId("sight").offsetHeight) return;
  for (const part of [byId("panel"), document.activeElement, byId("sight")]) part.scrollIntoView({ block: "nearest" });
}

function showDraft() {
  formPlace = view.selected;
  const draft = formPlace === null ? {} : draftAt(formPlace);
  for (const option of fields.witness.options) {
    option.disabled = !data.witnesses[option.index].index.has(formPlace);
  }
  // A field that is set loses its caret, and one may be in use.
  for (const name of TYPED) if (fields[name].value !== (draft[name] ?? "")) fields[name].value = draft[name] ?? "";
  openFor(draft.action ?? "");
}

function showUnsaved() {
  const items = [...unsaved].map(([place, { decision, error, status }]) => {
    const link = element("a", { href: `#${anchorOf(place)}` }, nameOf(place));
    const confirm = () => {
      select(place);
      const isAsAsked = action === decision.action && fields.read.value === decision.read;
      if (isAsAsked) send({ ...decision, confirmed: true });
      else if (action) save();
    };
    const retry = () => {
      select(place);
      if (decision.action && !(action in PROMPTS)) send(decision);
      else if (action) save();
    };
    const offer =
      status === NEEDS_CONFIRMING
        ? button("Save it anyway", decisionWords(decision), confirm)
        : (!status || status >= SERVER_FAILED) && button("Send again", "With what its cell’s form now has", retry);
    return element("li", {}, link, ` is not saved. ${error} `, offer);
  });
  const reload = button("Reload", "What you have typed is kept", () => location.reload());
  const notice = isOutdated && element("li", {}, "The table’s rows, columns or witnesses have changed. ", reload);
  byId("unsaved").replaceChildren(...[notice, ...items].filter(Boolean));
  if (notice || items.length) byId("unsaved").scrollIntoView({ block: "nearest" });
}

/** Back into its cell's form, beneath whatever has been typed there since. */
function giveBack(place, draft) {
  if (place === formPlace) keepDraft();
  const since = draftAt(place);
  const isRetyped = since.action in PROMPTS || !(draft.action in PROMPTS);
  const leading = isRetyped && since.action ? since : draft;
  setDraft(place, { ...leading, reason: since.reason || draft.reason, by: since.by || draft.by });
  if (place === formPlace) showDraft();
}

/** A reason amends the cell's decision. One by another editor stays theirs, and is made anew. */
function saveReason(place, remarks) {
  const standing = standingAt(place);
  const isOurs = made.some((one) => one.id === standing.id && !one.remarks);
  if (isOurs) return amend(standing, remarks);
  if (!standing.editor || !remarks.editor || standing.editor === remarks.editor) {
    return amend(standing, { ...remarks, editor: standing.editor });
  }
  const { action, read, witness, part } = standing;
  return decide(place, { action, read, witness, part, confirmed: true, ...remarks });
}

/** Whether the cell is already decided so. To keep the present reading is to let any decision stand. */
function isInForce(place, { action, read, witness = null, part }) {
  const isSoDecided = (one) => isOnRun(one) && one.state === "applied" && one.action === action;
  if (part === "run") return decisionsBearingOn(place).some(isSoDecided);
  if (action === "keep" && read === undefined) return entryAt(place)?.basis in DECIDED;
  const standing = standingAt(place);
  return standing?.action === action && !isOnRun(standing) && standing.read === read && standing.witness === witness;
}

/** A `decision` with no action is a reason alone. The form is free at once for what is typed next. */
function send(decision, event = {}) {
  if (!canDecide()) return say("No witness has this cell.", true);
  const place = view.selected;
  const remarks = typedRemarks();
  const [draft, seen, meant] = [draftAt(place), sightOf(place), isMeant(event)];
  unsaved.delete(place);
  showUnsaved();
  if (!decision.action || remarks.reason || !isInForce(place, decision)) onItsWay.set(place, remarks);
  setDraft(place, null);
  showDraft();
  focusGrid();
  say("Saving…");

  async function attempt() {
    if (hasChangedUnseen(place, seen)) return { error: "The cell changed meanwhile: look at it, and save again." };
    if (decision.action && !isInForce(place, decision)) return decide(place, { ...decision, ...remarks });
    if (!decision.action) return saveReason(place, remarks);
    if (remarks.reason || remarks.by) {
      const { reason, by } = standingAt(place);
      return saveReason(place, { ...remarks, reason: remarks.reason || reason, by: remarks.by || by });
    }
    undoBar = "The last decision changed nothing";
    if (isOnRun(decision)) say("Nothing to save. The run is already decided so.");
    else say(`Nothing to save. ${nameOf(place)} is already decided, and reads ${shownText(textAt(place))}.`);
    return {};
  }

  inTurn(async () => {
    try {
      if (!(await meant)) return giveBack(place, draft);
      // A reason for a decision that has failed must not go to an older one, nor a bare Keep pass over it.
      if (unsaved.has(place) && decision.read === undefined) {
        say(`Not saved (${nameOf(place)}).`, true);
        return giveBack(place, draft);
      }
      if (!decision.action && !standingAt(place)) {
        say(REASON_WAITS);
        return giveBack(place, draft);
      }
      const { error, status } = await attempt();
      if (error) {
        unsaved.set(place, { decision, error, status });
        undoBar = "The last decision was not saved";
        say(`Not saved (${nameOf(place)}).`, true);
        giveBack(place, draft);
      } else unsaved.delete(place);
      showUnsaved();
    } finally {
      if (onItsWay.get(place) === remarks) onItsWay.delete(place);
    }
  });
}

/** The edition's present reading, or that of a `witness`. */
function keep(event, witness) {
  const read = witness && fieldOf(witness, view.selected, "printed");
  if (witness && read === undefined) return say(`${witness.name} has no such cell.`, true);
  closeUntouchedReason();
  send({ action: "keep", read }, event);
}

/** To keep it is to let it stand, and to emend it is to put its values back. */
function decideRun(action, event) {
  if (action === "emend" && !runAt(view.selected).can_be_restored) return say(NOTHING_TO_PUT_BACK, true);
  closeUntouchedReason();
  send({ action, part: "run" }, event);
}

/** Each label or heading of the run that has no decision is emended to what its entries fit. */
function relabel(fitting) {
  closeUntouchedReason();
  const [place, draft] = [view.selected, draftAt(view.selected)];
  const remarks = typedRemarks();
  setDraft(place, null);
  showDraft();
  focusGrid();
  inTurn(async () => {
    const open = fitting.filter(([row, column]) => !(entryAt(placeAt(row, column))?.basis in DECIDED));
    for (const [row, column, read] of open) {
      const { error } = await decide(placeAt(row, column), { action: "emend", read, ...remarks });
      if (!error) continue;
      giveBack(place, draft);
      return say(`Not saved (${nameOf(placeAt(row, column))}). ${error}`, true);
    }
    say(open.length ? `Saved. ${open.length} emended, each as a decision of its own.` : "Each has a decision already.");
  });
}

function undo(event) {
  const [selected, meant] = [view.selected, isMeant(event)];
  if (event.type === "click") focusGrid();
  inTurn(async () => (await meant) && undoLast(selected));
}

/** The one on show, or else the likeliest to have been misread. */
function witnessToRetranscribe(place) {
  const present = data.witnesses.filter((one) => one.index.has(place));
  return (
    present.find((one) => one === view.witness) ??
    present.find((one) => isFault(place, one)) ??
    present.find((one) => isRejected(place, one)) ??
    present[0]
  );
}

const chosenWitness = () => data.witnesses[fields.witness.selectedIndex];

/** Nothing for a displaced or unchecked cell under query, whose text or value may be another place's. */
function emendationOffered(place) {
  const entry = entryAt(place);
  if (entry?.is_astray) return entry.restored ?? "";
  if (isMargin(place)) return entry?.lemma || fittingText(place) || textAt(place);
  return entry?.lemma || (entry?.queries?.length && !(entry.basis in DECIDED) ? "" : textAt(place));
}

function begin(chosen) {
  if (!canDecide()) return say("No witness has this cell.", true);
  const place = view.selected;
  closeUntouchedReason();
  if (action !== chosen) {
    fields.witness.value = witnessToRetranscribe(place).name;
    fields.read.value = chosen === "emend" ? emendationOffered(place) : fieldOf(chosenWitness(), place, "printed");
  }
  openFor(chosen);
  keepDraft();
  fields.read.focus();
  fields.read.select();
}

/** With the present reason, unless another is being written. */
function openReason() {
  if (action || !canDecide()) return;
  fields.reason.value ||= presentReason(formPlace);
  fields.by.value ||= presentRemarks(formPlace).by ?? "";
  openFor("reason");
}

/** One decision's reason must not pass to the next. */
function closeUntouchedReason() {
  if (action !== "reason" || fields.reason.value !== presentReason(formPlace)) return;
  fields.reason.value = fields.by.value = "";
  openFor("");
  keepDraft();
}

function giveReason() {
  if (!canDecide()) return say("No witness has this cell.", true);
  openReason();
  fields.reason.focus();
  fields.reason.setSelectionRange(fields.reason.value.length, fields.reason.value.length);
}

function save() {
  const read = fields.read.value;
  if (action === "emend") send({ action, read });
  else if (action === "retranscribe") send({ action, read, witness: fields.witness.value });
  else if (standingAt(formPlace) || onItsWay.has(formPlace)) send({});
  else {
    focusGrid();
    say(REASON_WAITS);
  }
}

function cancel() {
  closeUntouchedReason();
  openFor("");
  keepDraft();
  unsaved.delete(formPlace);
  showUnsaved();
  focusGrid();
}

/** The second click of a double one may fall on another button, which has taken the first's place. */
function button(name, hint, press) {
  const control = element("button", { type: "button", title: hint }, name);
  control.addEventListener("click", (event) => event.detail > 1 || press(event));
  return control;
}

besideReading.push(({ witness, at }) => {
  const number = data.witnesses.indexOf(witness) + 1;
  const name = ["Keep ", number <= MOST_NUMBERED && element("kbd", {}, String(number))];
  return isRejected(at, witness) && button(name, `Keep the reading of ${witness.name}`, (event) => keep(event, witness));
});
besideReading.push(({ witness, alternatives }) => {
  const offer = (read) =>
    button(read, `Retranscribe as ${read}`, () => send({ action: "retranscribe", read, witness: witness.name }));
  return alternatives && element("div", { class: "offers" }, "The page may have", alternatives.split(" | ").map(offer));
});
function relabelButton(fitting) {
  const [first, last] = [fitting[0], fitting.at(-1)];
  const kind = `${first[0] === MARGIN ? "heading" : "label"}${fitting.length > 1 ? "s" : ""}`;
  const texts = fitting.length > 2 ? `${first[2]} … ${last[2]}` : fitting.map((one) => one[2]).join(", ");
  return button(`Emend the ${kind} to ${texts}`, "The values stay where they are", () => relabel(fitting));
}

besideRun.push(({ can_be_restored, fitting }) => {
  const offer = (name, key, hint) =>
    button([name, element("kbd", {}, key)], hint, (event) => decideRun(RUN_KEYS[key], event));
  return element(
    "div",
    { class: "offers" },
    offer(can_be_restored ? "Let it stand as printed " : "Keep the edition’s readings ", "s", "Keep the whole run"),
    can_be_restored && offer("Put the values back ", "b", "Emend the whole run"),
    fitting.length > 0 && relabelButton(fitting),
    element("small", {}, !can_be_restored && `${NOTHING_TO_PUT_BACK} `, "Keep and Emend, below, decide this cell alone."),
  );
});

const selectedName = () => (view.selected === null ? "the selected cell" : `“${nameOf(view.selected)}”`);

/** One whose cell is gone goes to the selected cell, and one whose witness is gone to any other. */
function confirmButtons(decision) {
  const isAdrift = placeOf(decision) === null;
  const names = data.witnesses.map((witness) => witness.name);
  const heirs = decision.witness && !names.includes(decision.witness) ? names : [null];
  return heirs.map((witness) => {
    const where = isAdrift ? [" on ", element("span", { class: "selected-name" }, selectedName())] : [];
    const press = () => {
      if (isAdrift && !canDecide()) return say("Select its cell first.", true);
      const moved = { ...(isAdrift && indicesOf(view.selected)), ...(witness && { witness }) };
      inTurn(() => confirmAgain(decision, moved));
    };
    const hint = "Make it again, with its reason, on what the witnesses read now";
    return button(["Confirm", witness && ` for ${witness}`, ...where], hint, press);
  });
}

besideDecision.push((decision) => (decision.state === "stale" ? confirmButtons(decision) : null));
onSelection.push(() => {
  for (const name of byId("stale").querySelectorAll(".selected-name")) name.textContent = selectedName();
});
besideDecision.push(({ id }) =>
  button("Withdraw", "Remove this decision from decisions.yaml", () => inTurn(() => withdraw(id))),
);
onSelection.push(() => formPlace === view.selected || showDraft());

/** A key decides only about a cell that can be seen. */
const deciding = (act) => (event) => {
  if (view.selected === null) return;
  const box = selectedCell()?.getBoundingClientRect();
  const isSeen = box && selectedCell().contains(document.elementFromPoint(box.x + 5, box.y + box.height / 2));
  select(view.selected);
  if (isSeen) act(event);
  else say("This is the selected cell. Press the key again to decide on it.");
};
const ACTS = { keep, emend: () => begin("emend"), retranscribe: () => begin("retranscribe") };
for (const [name, act] of Object.entries(ACTS)) {
  shortcuts[name[0]] = deciding(act);
  byId(name).addEventListener("click", act);
}
data.witnesses.slice(0, MOST_NUMBERED).forEach((witness, index) => {
  shortcuts[index + 1] = deciding((event) => keep(event, witness));
});
// Outside a run these letters are mere typing.
onSelection.push(() => {
  for (const [key, action] of Object.entries(RUN_KEYS)) {
    if (runAt(view.selected)) shortcuts[key] = deciding((event) => decideRun(action, event));
    else delete shortcuts[key];
  }
});
shortcuts.w = giveReason;
shortcuts.u = undo;
byId("undo").addEventListener("click", undo);
byId("cancel").addEventListener("click", cancel);

fields.editor.value = stored("sessionStorage", "editor") ?? data.review.editor;
fields.editor.addEventListener("input", () => stored("sessionStorage", "editor", fields.editor.value));
for (const type of ["focus", "input"]) fields.reason.addEventListener(type, openReason);
fields.witness.addEventListener("input", () => {
  const isUntouched = readingsAt(formPlace).some((one) => one.printed === fields.read.value);
  if (isUntouched) fields.read.value = fieldOf(chosenWitness(), formPlace, "printed");
  showSight();
});
form.addEventListener("focusin", (event) => event.target.matches("input") && keepInSight());
visualViewport.addEventListener("resize", keepInSight);
form.addEventListener("input", keepDraft);
for (const part of [form, viewport]) {
  part.addEventListener("keydown", (event) => event.key === "Escape" && cancel());
}
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
showStale();

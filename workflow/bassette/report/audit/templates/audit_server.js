// Talks to `bassette review`, one request at a time, and keeps the page as the server has it.

let queue = Promise.resolve();
let waiting = 0;
let isOutdated = false; // the table has other rows, columns or witnesses than this page

function say(text, hasFailed = false) {
  byId("outcome").textContent = text;
  byId("outcome").classList.toggle("failed", hasFailed);
  if (hasFailed) byId("outcome").scrollIntoView({ block: "nearest" });
}

function staleItem(decision) {
  const name = `Row ${decision.row}, column ${decision.column}`;
  const place = placeOf(decision);
  return element(
    "li",
    {},
    place === null ? name : element("a", { href: `#${anchorOf(place)}` }, name),
    `: ${decisionWords(decision)}. Stale: ${decision.why}. `,
    besideDecision.map((give) => give(decision)),
  );
}

function showStale() {
  byId("stale").hidden = !edition.stale.length;
  byId("stale").querySelector("ul").replaceChildren(...edition.stale.map(staleItem));
  makeOneTabStop(byId("stale"));
}

/** The rows stay as they are, so that a cell just decided doesn't vanish under a filter. */
function showEdition() {
  for (const count of document.querySelectorAll("[data-count]")) {
    count.textContent = edition.counts[count.dataset.count].toLocaleString("en");
  }
  for (const cell of document.querySelectorAll("[data-edition]")) {
    const place = placeNamed(cell.dataset.edition);
    cell.replaceChildren(`${textAt(place)} `, element("small", {}, BASES[entryAt(place)?.basis]));
  }
  showStale();
  listFilters();
  for (const cell of grid.querySelectorAll("td[id]")) paintCell(cell, placeNamed(cell.id));
  showDetails();
  showProgress();
}

const decisionsShown = ({ entries, stale }) =>
  JSON.stringify([[...entries.values()].flatMap((entry) => entry.decisions ?? []), stale]);

const shapeOf = ({ rows, columns, witnesses, isHuge }) =>
  JSON.stringify([rows, columns, witnesses.map((witness) => witness.name), isHuge]);

/** Everything but the bench, which stays where it is in the window. */
function replaceAroundBench(page) {
  const bench = byId("bench");
  const top = bench.getBoundingClientRect().top;
  const parts = [...page.getElementById("bench").parentElement.children].filter((part) => !part.matches("script"));
  const index = parts.findIndex((part) => part.id === "bench");
  for (const part of [...bench.parentElement.children]) if (part !== bench) part.remove();
  bench.before(...parts.slice(0, index));
  bench.after(...parts.slice(index + 1));
  preparePage();
  scrollBy(0, bench.getBoundingClientRect().top - top);
}

/** Without a reload, which would drop the keys that are pressed meanwhile, and the focus. */
async function adoptAudit() {
  const response = await served(data.review, "./");
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = JSON.parse(page.getElementById("audit-data").textContent);
  isOutdated = shapeOf(fresh) !== shapeOf(data);
  showUnsaved();
  if (isOutdated) return;
  const witnesses = data.witnesses.map((witness, index) => Object.assign(witness, fresh.witnesses[index]));
  Object.assign(data, fresh, { witnesses, title: data.title }); // drafts are stored under the title
  indexData();
  measureColumns();
  replaceAroundBench(page);
  showEdition();
  showRows([...new Set([...shownRows, ...stops.map(rowOf)])].sort((one, other) => one - other));
  drawGrid(true);
}

async function adoptState(state) {
  // If the page can't be had, the server refuses its next decision, and it is asked for again.
  if (state.audit !== data.review.audit) await adoptAudit().catch(console.error);
  else if (decisionsShown(state.edition) !== decisionsShown(edition)) {
    adoptEdition(state.edition);
    showEdition();
  }
}

/** The server's answer. It has an `error` if nothing was done. */
async function ask(path, body) {
  const headers = { "Content-Type": "application/json" };
  let response;
  try {
    response = await served(data.review, path, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  } catch {
    return { error: "The server doesn’t answer. Start bassette review again as before, and this page carries on." };
  }
  if (response.status === 403) {
    return { error: "The server that answers doesn’t know this page. Open the address that it printed." };
  }
  const answer = await response.json().catch(() => ({}));
  if (answer.edition) await adoptState(answer);
  if (!response.ok || !answer.edition) answer.error ??= `The server failed, with status ${response.status}.`;
  return { ...answer, status: response.status };
}

/** Keys can be pressed faster than the server answers, and none may be dropped.
 *
 * A `task` runs when the editor may be typing again, so it must not take the focus from a control.
 */
function inTurn(task) {
  waiting += 1;
  byId("decide").setAttribute("aria-busy", "true");
  queue = queue
    .then(task)
    .catch((error) => say(String(error), true))
    .then(() => {
      stored("sessionStorage", "made", made);
      waiting -= 1;
      if (!waiting) byId("decide").removeAttribute("aria-busy");
    });
}

// What Undo takes back, last first: a decision's `id`, or with `remarks` those that it had before.
const made = stored("sessionStorage", "made") ?? [];
const ownIds = new Set(); // of the decisions that this page has saved
const ownChanges = new Map(); // how often it has changed each place
let undoBar = ""; // why the last thing done is nothing that Undo can take back

const CONFLICT = 409;
const NEEDS_CONFIRMING = 422;
const SERVER_FAILED = 500;
const remarksOf = ({ reason, by, editor }) => ({ reason, by, editor });
const placeOf = ({ row_index, column_index }) => (row_index === null ? null : placeAt(row_index, column_index));
const decisionWithId = (id) =>
  [...[...edition.entries.values()].flatMap((entry) => entry.decisions ?? []), ...edition.stale].find(
    (one) => one.id === id,
  );

function noteChange(place, id) {
  ownChanges.set(place, (ownChanges.get(place) ?? 0) + 1);
  ownIds.add(id);
  undoBar = "";
}

/** The cell as the editor sees it on deciding, which may be well before the decision's turn. */
const sightOf = (place) => ({
  ids: decisionsAt(place).map((one) => one.id),
  texts: JSON.stringify([textAt(place), readingsAt(place).map((one) => one.printed)]),
  changes: ownChanges.get(place),
});

/** The editor knows of this tab's own changes, even those that were still on their way. */
function hasChangedUnseen(place, seen) {
  const now = sightOf(place);
  if (now.ids.some((id) => !seen.ids.includes(id) && !ownIds.has(id))) return true;
  return now.changes === seen.changes && now.texts !== seen.texts;
}

async function decide(place, decision) {
  const cell = { audit: data.review.audit, row_index: rowOf(place), column_index: columnOf(place) };
  const answer = await ask("decide", { ...cell, seen: sightOf(place).ids, ...decision });
  if (answer.error) return answer;
  made.push({ id: answer.id });
  noteChange(place, answer.id);
  say(`Saved. ${nameOf(place)}: ${decisionWords({ ...decision, read: decision.read ?? textAt(place) })}.`);
  return answer;
}

/** A decision's id follows its text. */
async function setRemarks(decision, remarks) {
  const answer = await ask("amend", { id: decision.id, ...remarks });
  if (answer.error) return answer;
  for (const one of made) if (one.id === decision.id) one.id = answer.id;
  noteChange(placeOf(decision), answer.id);
  return answer;
}

/** A reason for the decision just made is part of it, and is undone with it. */
async function amend(decision, remarks) {
  const isJustMade = made.at(-1)?.id === decision.id && !made.at(-1).remarks;
  const answer = await setRemarks(decision, remarks);
  if (answer.error) return answer;
  if (!isJustMade) made.push({ id: answer.id, remarks: remarksOf(decision) });
  const words = `${decisionWords(decision)}, with ${remarks.reason ? "this" : "no"} reason`;
  say(`Saved. ${nameOf(placeOf(decision))}: ${words}.`);
  return answer;
}

/** `verb` says what was done, if it is. */
async function remove(id, verb) {
  const decision = decisionWithId(id);
  const answer = await ask("undo", { id });
  // A decision that someone else has removed must not bar the way to those before it.
  if (!answer.error || answer.status === CONFLICT) made.splice(0, Infinity, ...made.filter((one) => one.id !== id));
  if (answer.error) say(`Not ${verb.toLowerCase()}. ${answer.error}`, true);
  else if (!decision || placeOf(decision) === null) say(`${verb}.`);
  else {
    const place = placeOf(decision);
    noteChange(place, id);
    say(`${verb}. ${nameOf(place)}: ${decisionWords(decision)} is taken back. It reads ${shownText(textAt(place))}.`);
  }
  return answer;
}

async function withdraw(id) {
  if (!(await remove(id, "Withdrawn")).error) undoBar = "A withdrawal can’t be undone";
}

/** The cell is shown, unless the editor has gone on from the place `selected`, or is typing. */
async function undoLast(selected) {
  const [last, bar] = [made.at(-1), undoBar];
  undoBar = "";
  if (!last) return say("This tab has nothing to undo. An earlier decision can be withdrawn in its cell.");
  if (bar) return say(`${bar}, so nothing was undone. Undo again to take back what came before.`);
  const decision = decisionWithId(last.id);
  const place = decision ? placeOf(decision) : null;
  if (place !== null && view.selected === selected && !isControl(document.activeElement)) select(place);
  if (!last.remarks) return remove(last.id, "Undone");
  const answer = await setRemarks(decision ?? last, last.remarks);
  if (!answer.error || answer.status === CONFLICT) made.pop();
  if (answer.error) say(`Not undone. ${answer.error}`, true);
  else say("Undone. The reason is as it was, and the decision stands.");
}

// Another tab, or a hand edit, may have decided something meanwhile.
addEventListener("focus", () => inTurn(() => ask("state")));
addEventListener("beforeunload", (event) => waiting && event.preventDefault());

// Talks to `bassette review`, one request at a time, and keeps the page as the server has it.

let queue = Promise.resolve();
let waiting = 0;
let isOutdated = false; // the table has other rows, columns or witnesses than this page

function say(text, hasFailed = false) {
  byId("outcome").textContent = text;
  byId("outcome").classList.toggle("failed", hasFailed);
  if (hasFailed) byId("outcome").scrollIntoView({ block: "nearest" });
}

const MOST_STALE_LISTED = 100;

/** The name of a decision's cell or run. */
function subjectOf(decision) {
  const { part, row, column } = decision;
  const place = placeOf(decision);
  if (place !== null) return isOnRun(decision) && runAt(place) ? `The run in ${runAt(place).title}` : nameOf(place);
  if (part === "heading") return column ? `Heading of column ${column}` : "Heading of the labels";
  return part === "label" ? `Label of row ${row}` : `Row ${row}, column ${column}`;
}

function staleItem(decision) {
  const place = placeOf(decision);
  return element(
    "li",
    {},
    place === null ? subjectOf(decision) : element("a", { href: `#${anchorOf(place)}` }, subjectOf(decision)),
    `: ${decisionWords(decision)}${decision.reason ? ` (“${decision.reason}”)` : ""}. Stale: ${decision.why}. `,
    besideDecision.flatMap((give) => give(decision) ?? []),
  );
}

function showStale() {
  const more = edition.stale.length - MOST_STALE_LISTED;
  const items = edition.stale.slice(0, MOST_STALE_LISTED).map(staleItem);
  if (more > 0) items.push(element("li", {}, `${more.toLocaleString("en")} more will follow as these are settled.`));
  byId("stale").hidden = !edition.stale.length;
  byId("stale").querySelector("ul").replaceChildren(...items);
  makeOneTabStop(byId("stale"));
}

let counters; // the elements around the bench that show the edition's counts
let listed; // and by place, those that show its readings

function findAroundBench() {
  const cells = [...document.querySelectorAll("[data-edition]")];
  counters = [...document.querySelectorAll("[data-count]")];
  listed = new Map(cells.map((cell) => [placeNamed(cell.dataset.edition), cell]));
}
findAroundBench();

function showAroundBench(places) {
  for (const count of counters) count.textContent = edition.counts[count.dataset.count].toLocaleString("en");
  for (const place of places) {
    listed.get(place)?.replaceChildren(`${textAt(place)} `, element("small", {}, BASES[entryAt(place)?.basis]));
  }
}

/** The rows stay as they are, so that a cell just decided doesn't vanish under a filter. */
function showChanges(places) {
  showAroundBench(places);
  pickAgain(places);
  repaint(places);
  showSelected();
}

function showEdition() {
  showAroundBench(listed.keys());
  showStale();
  pickAll();
  showRows([...new Set([...shownRows, ...rowsPicked()])].sort(ascending));
  drawGrid(true);
  showSelected();
}

const shapeOf = ({ filed, witnesses, isHuge }) => JSON.stringify([filed, witnesses.map((one) => one.name), isHuge]);

/** Everything but the sheets, and the bench, which stays where it is in the window. */
function replaceAroundBench(page) {
  const [bench, sheets] = [byId("bench"), byId("sheets")];
  const top = bench.getBoundingClientRect().top;
  const { children } = page.getElementById("bench").parentElement;
  const parts = [...children].filter((part) => !part.matches("script, #sheets"));
  const index = parts.findIndex((part) => part.id === "bench");
  for (const part of [...bench.parentElement.children]) if (part !== bench && part !== sheets) part.remove();
  bench.before(...parts.slice(0, index));
  sheets.after(...parts.slice(index + 1));
  preparePage();
  scrollBy(0, bench.getBoundingClientRect().top - top);
}

// The server's stamps of the audit and the edition that this page has. Its cells may lag behind.
let { audit, revision } = data.review;
let isFetchingCells = false;

async function fetchPage() {
  const response = await served(data.review, "./?again");
  if (!response.ok) throw new Error(`The page was refused, with status ${response.status}.`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return [page, JSON.parse(page.getElementById("audit-data").textContent)];
}

/** Without a reload, which would drop the keys that are pressed meanwhile, and the focus. */
function adoptPage(page, fresh) {
  isOutdated = shapeOf(fresh) !== shapeOf(data);
  if (isOutdated) audit = data.review.audit; // so that the server takes no decision from this page
  showUnsaved();
  if (isOutdated) return;
  const witnesses = data.witnesses.map((witness, index) => Object.assign(witness, fresh.witnesses[index]));
  Object.assign(data, fresh, { witnesses, title: data.title }); // drafts are stored under the title
  indexCells();
  // Or else the editor has gone on deciding, and the edition here is the later one.
  if (fresh.review.audit !== audit) {
    ({ audit, revision } = fresh.review);
    adoptEdition(fresh.edition);
  }
  measureColumns();
  replaceAroundBench(page);
  findAroundBench();
  showEdition();
}

/** The verdicts that follow from this page's own retranscriptions. No decision waits for them. */
async function catchUpCells() {
  if (isFetchingCells || audit === data.review.audit) return;
  const wanted = audit;
  isFetchingCells = true;
  byId("details").setAttribute("aria-busy", "true");
  const [page, fresh] = await fetchPage().catch(() => []); // the next answer will bring another try
  isFetchingCells = false;
  byId("details").removeAttribute("aria-busy");
  if (audit === data.review.audit) return;
  if (fresh?.review.audit === audit) adoptPage(page, fresh);
  else if (audit !== wanted) catchUpCells();
  else if (fresh) inTurn(askForChanges);
}

/** Whether this was a retranscription that has left each row and column in its place. */
function leavesTheGrid({ base, edition: changes }, request) {
  if (request?.action !== "retranscribe" || base !== revision) return false;
  const { row_index: row, column_index: column } = request;
  const areAlike = (now, before, retyped) =>
    !now || (now.length === before.length && now.every((text, index) => text === before[index] || index === retyped));
  return (
    areAlike(changes.rows, edition.rows, column === MARGIN && row) &&
    areAlike(changes.columns, edition.columns, row === MARGIN && column)
  );
}

/** `done` is the request that the server has just carried out, if any. */
async function adoptState(state, done) {
  if (state.audit !== audit) {
    // If the page can't be had, the server refuses its next decision, and it is asked for again.
    if (!leavesTheGrid(state, done)) return fetchPage().then((parts) => adoptPage(...parts), console.error);
    const awaited = { marking: "unchecked", verdict: "its verdict is on its way", opinion: null, alternatives: null };
    const witness = data.witnesses.find((one) => one.name === done.witness);
    witness.ahead.set(placeOf(done), { ...awaited, printed: done.read.trim().replace(/\s+/g, " ") });
    audit = state.audit;
  }
  if (state.edition && state.revision !== revision) {
    if (!("base" in state)) {
      adoptEdition(state.edition);
      showEdition();
    } else if (state.base === revision) {
      showChanges(adoptChanges(state.edition));
      if (state.edition.stale) showStale();
    } else return ask("state");
    revision = state.revision;
  }
  catchUpCells();
}

const askForChanges = () => ask(`state?since=${revision}`);

/** The server's answer. It has an `error` if nothing was done. */
async function ask(path, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response;
  try {
    response = await served(data.review, path, sent);
  } catch {
    return { error: "The server doesn’t answer. Start bassette review again as before, and this page carries on." };
  }
  if (response.status === 403) {
    return { error: "The server that answers doesn’t know this page. Open the address that it printed." };
  }
  const answer = await response.json().catch(() => ({}));
  if (answer.audit) await adoptState(answer, response.ok ? body : null);
  if (!response.ok || !answer.audit) answer.error ??= `The server failed, with status ${response.status}.`;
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
      made.splice(0, made.length - MOST_UNDONE);
      stored("sessionStorage", "made", made);
      waiting -= 1;
      if (!waiting) byId("decide").removeAttribute("aria-busy");
    });
}

// What Undo takes back, last first: a decision's `id`, or with `remarks` those that it had before.
const made = stored("sessionStorage", "made") ?? [];
const MOST_UNDONE = 500;
const ownIds = new Set(); // of the decisions that this page has saved
const ownChanges = new Map(); // how often it has changed each place
let undoBar = ""; // why the last thing done is nothing that Undo can take back

const CONFLICT = 409;
const NEEDS_CONFIRMING = 422;
const SERVER_FAILED = 500;
const remarksOf = ({ reason, by, editor }) => ({ reason, by, editor });
const indicesOf = (place) => ({ row_index: rowOf(place), column_index: columnOf(place) });
const placeOf = ({ row_index, column_index }) => (row_index === null ? null : placeAt(row_index, column_index));
const decisionWithId = (id) => decisionsById.get(id);

function noteChange(decision, id) {
  const places = isOnRun(decision) ? runAround(placeOf(decision)) : [placeOf(decision)];
  for (const place of places) ownChanges.set(place, (ownChanges.get(place) ?? 0) + 1);
  ownIds.add(id);
  undoBar = "";
}

/** The cell as the editor sees it on deciding, which may be well before the decision's turn. */
const sightOf = (place) => ({
  ids: decisionsBearingOn(place).map((one) => one.id),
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
  const request = { ...indicesOf(place), ...decision };
  const answer = await ask("decide", { audit, seen: sightOf(place).ids, ...request });
  if (answer.error) return answer;
  made.push({ id: answer.id });
  noteChange(request, answer.id);
  say(`Saved. ${subjectOf(request)}: ${decisionWords({ ...decision, read: decision.read ?? textAt(place) })}.`);
  return answer;
}

/** A decision's id follows its text. */
async function setRemarks(decision, remarks) {
  const answer = await ask("amend", { id: decision.id, ...remarks });
  if (answer.error) return answer;
  for (const one of made) if (one.id === decision.id) one.id = answer.id;
  noteChange(decision, answer.id);
  return answer;
}

/** A reason for the decision just made is part of it, and is undone with it. */
async function amend(decision, remarks) {
  const isJustMade = made.at(-1)?.id === decision.id && !made.at(-1).remarks;
  const answer = await setRemarks(decision, remarks);
  if (answer.error) return answer;
  if (!isJustMade) made.push({ id: answer.id, remarks: remarksOf(decision) });
  const words = `${decisionWords(decision)}, with ${remarks.reason ? "this" : "no"} reason`;
  say(`Saved. ${subjectOf(decision)}: ${words}.`);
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
    noteChange(decision, id);
    const words = isOnRun(decision) ? `“${decisionWords(decision)}”` : decisionWords(decision);
    const reads = isOnRun(decision) ? "" : ` It reads ${shownText(textAt(placeOf(decision)))}.`;
    say(`${verb}. ${subjectOf(decision)}: ${words} is taken back.${reads}`);
  }
  return answer;
}

async function withdraw(id) {
  if (!(await remove(id, "Withdrawn")).error) undoBar = "A withdrawal can’t be undone";
}

/** A stale decision, on what the witnesses read now. It is `moved` if its cell or witness is gone. */
async function confirmAgain(decision, moved) {
  const answer = await ask("confirm", { audit, id: decision.id, ...moved });
  if (answer.error) return say(`Not confirmed. ${answer.error}`, true);
  const confirmed = { ...decision, ...moved };
  for (const one of made) if (one.id === decision.id) one.id = answer.id;
  noteChange(confirmed, answer.id);
  undoBar = "A confirmation can’t be undone";
  say(`Confirmed. ${subjectOf(confirmed)}: ${decisionWords(confirmed)}.`);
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
addEventListener("focus", () => inTurn(askForChanges));
addEventListener("beforeunload", (event) => waiting && event.preventDefault());

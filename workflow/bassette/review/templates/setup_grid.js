// One witness's grid, and the marks on it. The server turns each mark into keys of table.yaml.

const FIRST_ROWS = 60; // more are drawn as the editor scrolls
const SHORT_HEADING = 14; // characters, which are kept on one line
const placeOf = (column) => `${column.strip} ${column.positions[0]}`;
const tickedPlaces = () => [...byId("grid").querySelectorAll("input:checked")].map((box) => box.value);

/** Applies the `mark`, if any, and draws the witness. `places` name the marked columns. */
async function show(witness, mark = null, places = []) {
  if (!setup.witnesses.includes(witness) || (mark && witness !== setup.shown)) return;
  if (mark) {
    const columns = places.map((place) => setup.preview.columns.findIndex((one) => placeOf(one) === place));
    mark = { ...mark, columns, alike: byId("alike").checked };
  }
  const before = JSON.stringify(setup.common);
  const answer = await askAbout(witness, "show", { mark });
  setup.common = untypedOf(answer.description);
  setup.witnesses.forEach((one, k) => {
    const keys = untypedOf(answer.description.witnesses[k]);
    if (JSON.stringify(keys) !== JSON.stringify(one.keys) || JSON.stringify(setup.common) !== before) one.verdict = null;
    one.keys = keys;
  });
  const keepsTicks = witness === setup.shown && (!mark || mark.action === "formula");
  Object.assign(setup, { shown: witness, preview: answer.preview, isChanged: setup.isChanged || Boolean(mark) });
  witness.verdict = answer.preview.verdict ?? { trouble: answer.preview.trouble };
  if (tasksWaiting === 1) witness.choice.firstChild.checked = true;
  drawGrid(keepsTicks ? tickedPlaces() : []);
  drawReading();
  drawFormulas();
  drawWitnesses();
}

function columnHead(column, ticked) {
  const [first, last] = [column.positions[0], column.positions.at(-1)];
  const box = make("input", { type: "checkbox", value: placeOf(column), checked: ticked.includes(placeOf(column)) });
  const role = make("small", {}, last > first ? `@${first}-${last} joined ` : `@${first} ${column.role} `, box);
  const isUsed = ["labels", "entries"].includes(column.role);
  return make("th", { scope: "col", className: isUsed ? "" : "left-out" }, make("label", { className: column.heading.length <= SHORT_HEADING ? "short" : "" }, column.heading, " ", role));
}

function drawGrid(ticked) {
  const { columns, rows, row_count: count } = setup.preview, grid = byId("grid");
  const focused = grid.contains(document.activeElement) && document.activeElement.value;
  const kinds = columns.map(({ role }) => (role === "entries" ? "" : role === "labels" ? role : "left-out"));
  const line = (row) => make("tr", {}, ...row.map(([text, status], j) => make("td", { className: kinds[j] || status }, text)));
  const body = make("tbody"), { scrollLeft, scrollTop } = grid;
  const more = (number) => body.append(...rows.slice(body.rows.length, body.rows.length + number).map(line));
  more(Math.max(FIRST_ROWS, grid.querySelector("tbody")?.rows.length ?? 0));
  grid.replaceChildren(make("table", {}, make("thead", {}, make("tr", {}, ...columns.map((one) => columnHead(one, ticked)))), body));
  grid.scrollTo(scrollLeft, scrollTop);
  grid.onscroll = () => grid.scrollTop + 2 * grid.clientHeight > grid.scrollHeight && more(FIRST_ROWS);
  grid.hidden = !columns.length;
  [...grid.querySelectorAll("input")].find((box) => box.value === focused)?.focus();
  byId("extent").textContent = !count ? "" : rows.length < count ? `The first ${rows.length} of ${counted(count, "row")}.` : `${counted(count, "row")}.`;
}

function drawReading() {
  const { lines, remarks, columns, trouble } = setup.preview;
  byId("lines").replaceChildren(...lines.map(({ number, text, is_heading: checked }) =>
    make("label", { className: "choice" }, make("input", { type: "checkbox", value: number, checked }), make("span", { className: "faint" }, ` Line ${number} `), text)));
  for (const input of byId("further").querySelectorAll("input")) {
    if (input !== document.activeElement) input.value = [setup.shown.keys[input.dataset.key] ?? []].flat().join("; ");
  }
  byId("remarks").hidden = !remarks.length;
  byId("remarks").firstChild.textContent = `What was noticed in reading it (${remarks.length})`;
  byId("remarks").lastChild.replaceChildren(...remarks.map((text) => make("li", {}, text)));
  // With entries to show, the reading is sound and the trouble lies in the formula.
  const isRead = columns.some(({ role }) => role === "entries");
  byId("mark-trouble").textContent = isRead ? "" : trouble;
  byId("formula-trouble").textContent = isRead ? trouble : "";
  if (!isRead && trouble) byId("heading").open = byId("further").open = true;
}

/** Sets keys of the witness that is shown. An empty one is inferred again. */
function readWith(keys) {
  const witness = setup.shown;
  inTurn("Reading the witness", byId("mark-trouble"), () => {
    witness.keys = only({ ...witness.keys, ...keys }, (key, value) => value !== "");
    setup.isChanged = true;
    return show(witness);
  });
}

byId("marks").onclick = ({ target }) => {
  let action = target.dataset.mark, places = tickedPlaces();
  if (!action) return;
  if (action === "others" && places.length) {
    places = setup.preview.columns.filter((one) => one.role === "entries" && !places.includes(placeOf(one))).map(placeOf);
    if (!places.length) return;
  }
  const mark = { action: action === "others" ? "ignore" : action, text: byId("join-as").value }, witness = setup.shown;
  inTurn("Reading the witness", byId("mark-trouble"), () => show(witness, mark, places));
};

byId("use-lines").onclick = () => {
  const boxes = [...byId("lines").querySelectorAll("input")];
  const first = boxes.findIndex((box) => box.checked), last = boxes.findLastIndex((box) => box.checked);
  readWith(first < 0 ? { header_line: "", header_lines: 0 } : { header_line: Number(boxes[last].value), header_lines: last - first + 1 });
};
byId("infer-lines").onclick = () => readWith({ header_line: "", header_lines: "" });
byId("further").onchange = ({ target }) => readWith({ [target.dataset.key]: target.value.trim() });
byId("afresh").onclick = () => {
  const marks = ["header_line", "header_lines", "header_start", "panels", "label_columns", "ignore", "columns", "headings", "notation", "label_notation", "decimal"];
  readWith(Object.fromEntries(marks.map((key) => [key, ""])));
};

// Formulas, typed or proposed, and each column's heading, number and fit.

const PAUSE = 700; // milliseconds without a key, after which a formula is tried
const MOST_COLUMNS_OPEN = 12;
// A stored description may have these, and they may not suit a new formula.
const OTHER_KEYS = ["model", "parameters", "fit", "method", "tolerance"];
const typing = new Set(); // for each field that waits for that pause, what sends it at once

/** Sends the field's text as a mark. Until the server has it, no answer may overwrite it. */
function marking(input, action, places, isTriedWhileTyped) {
  let timer, witness;
  const sendText = () => {
    clearTimeout(timer);
    if (!typing.delete(sendText)) return;
    const text = input.value, marked = witness;
    inTurn("Recomputing", byId("formula-trouble"), async () => {
      await show(marked, { action, text: text.trim() }, places);
      if (input.value === text) input.isAhead = false;
      drawFormulas();
    });
  };
  input.oninput = () => {
    witness = setup.shown;
    input.isAhead = true;
    typing.add(sendText);
    clearTimeout(timer);
    if (isTriedWhileTyped) timer = setTimeout(sendText, PAUSE);
  };
  input.onchange = input.onblur = sendText;
  return input;
}

function fill(input, text) {
  if (!input.isAhead && input.value.trim() !== text) input.value = text;
}

function fitInWords(fit) {
  if (!fit || !(fit.reproduced + fit.near + fit.faults)) return "Not recomputed.";
  const near = fit.near ? `, and ${fit.near} nearly` : "";
  return `${fit.reproduced} of ${counted(fit.cells, "cell")} reproduced${near}; ${fit.faults || "none"} at fault.`;
}

function columnFields(column) {
  const field = (label, action, properties) =>
    make("label", {}, label, marking(make("input", { name: action, spellcheck: false, autocapitalize: "off", autocomplete: "off", ...properties }), action, [placeOf(column)], action === "formula"));
  const fields = [field("Heading", "heading"), field("Number (col)", "number"), field("Its own formula", "formula", { className: "code" })];
  return make("div", { className: "fields", role: "group" }, ...fields, make("p", { className: "faint" }));
}

/** Sets keys of the whole table. One that is undefined is removed. */
function auditWith(keys) {
  inTurn("Recomputing", byId("formula-trouble"), () => {
    setup.common = { ...setup.common, ...keys };
    for (const witness of setup.witnesses) witness.verdict = null;
    return show(setup.shown, { action: "none" });
  });
}

function removable(name, text, onclick) {
  return make("span", {}, make("br"), `${name}: `, make("code", {}, text), " ", make("button", { onclick, ariaLabel: `${name}: remove` }, "Remove"));
}

function drawFormulas() {
  const { formulas = {}, verdict } = setup.preview, list = byId("columns");
  const columns = setup.preview.columns.filter(({ role }) => role === "entries");
  const shape = [setup.witnesses.indexOf(setup.shown), ...columns.map(placeOf)].join();
  // The fields stay while the columns do, so that the editor can go on typing in them.
  if (list.shape !== shape) {
    if (!list.shape) byId("each").open = columns.length <= MOST_COLUMNS_OPEN;
    list.replaceChildren(...columns.map(columnFields));
    list.shape = shape;
  }
  columns.forEach((column, k) => {
    const group = list.children[k], [heading, number, formula] = group.querySelectorAll("input");
    group.ariaLabel = `Column ${column.heading}`;
    fill(heading, column.heading);
    fill(number, setup.common.labels?.[column.heading] ?? "");
    number.placeholder = column.number || "none";
    fill(formula, formulas[column.formula_key] ?? "");
    formula.placeholder = formulas["*"] ? "as for all columns" : "";
    group.lastChild.textContent = fitInWords(column.fit);
  });
  fill(byId("formula"), formulas["*"] ?? "");
  byId("formula").placeholder = setup.common.model ? `the model ${setup.common.model}` : "";
  const otherKeys = OTHER_KEYS.filter((key) => key in setup.common).map((key) =>
    removable(`The key ${key}`, JSON.stringify(setup.common[key]), () => auditWith({ [key]: undefined })));
  // Such as a formula for a row of totals, or for a column that this witness lacks.
  const others = Object.keys(formulas).filter((name) => name !== "*" && !columns.some((one) => one.formula_key === name));
  byId("fit").replaceChildren(verdict ? `${setup.shown.typed.name}: ${verdict.tally}` : "", ...others.map((name) => {
    const drop = () => inTurn("Recomputing", byId("formula-trouble"), () => show(setup.shown, { action: "drop", text: name }));
    return removable(`For ${name}`, formulas[name], drop);
  }), ...otherKeys);
  if (setup.common.identified_as && tasksWaiting === 1) byId("authors").checked = false;
  byId("authors-label").hidden = !setup.common.identified_as && !byId("authors").checked;
}

function drawOffers(witness, { offers, reading, name }) {
  const take = (chosen, text) => inTurn("Recomputing", byId("formula-trouble"), async () => {
    const formulas = Object.assign({}, ...chosen.map((one) => one.formulas));
    if (witness !== setup.shown) await show(witness);
    await show(witness, { action: "take", formulas, reading, text, ...(chosen[0].model && { model: chosen[0].model }) });
  });
  const best = offers.filter((one) => one.is_best);
  const items = offers.map((one) => make("li", {},
    make("button", { onclick: () => take([one], one.name), ariaLabel: `Take ${one.formula}` }, "Take"),
    ` ${one.is_best ? "For" : "Or, for"} ${one.columns.length > 3 ? counted(one.columns.length, "column") : one.columns.join(", ")}: ${one.name}. `,
    make("code", {}, one.formula), ` reproduces ${one.reproduces} of ${counted(one.cells, "cell")}.`));
  byId("offers").append(
    make("p", {}, offers.length ? `Found from the numbers of ${witness.typed.name}: ` : "No formula was found. Check which columns are the labels, or type one.",
      best.length > 1 && make("button", { onclick: () => take(best, name) }, `Take the first ${best.length}`)),
    make("ul", { className: "compact" }, ...items));
}

marking(byId("formula"), "formula", [], true);
byId("authors").onchange = ({ target }) => {
  if (target.checked) target.foundAs = setup.common.identified_as ?? target.foundAs;
  auditWith({ identified_as: target.checked ? undefined : target.foundAs });
};
byId("propose").onclick = () => inTurn("Looking for a formula", byId("formula-trouble"), async () => {
  byId("offers").replaceChildren();
  // A damaged witness may hide what another shows, so the search goes on until one is accounted for.
  let most = -1;
  for (const witness of new Set([setup.shown, ...setup.witnesses])) {
    if (witness !== setup.shown && witness.verdict?.trouble) continue;
    const found = await askAbout(witness, "propose");
    if (found.served > most) {
      byId("offers").replaceChildren();
      drawOffers(witness, found);
      most = found.served;
    }
    if (found.is_whole) break;
  }
});

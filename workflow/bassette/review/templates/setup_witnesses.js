// The witnesses: their names, dates and citations, and how each stands against the formula.

function addWitness(keys, typed, was = null) {
  const names = setup.witnesses.map((one) => one.typed.name);
  let name = names.includes(typed.name) && !keys.table ? keys.file : typed.name;
  for (let copy = 2; names.includes(name); copy += 1) name = `${typed.name} ${copy}`;
  const witness = { keys, typed: { ...typed, name }, was, verdict: null };
  const field = (key, label, list) => {
    const input = make("input", { value: witness.typed[key] ?? "", name: key });
    if (list) input.setAttribute("list", list);
    input.oninput = () => {
      witness.typed[key] = input.value;
      setup.isChanged = true;
      drawWitnesses();
      if (key === "name" && setup.preview) drawFormulas();
    };
    return make("label", {}, label, input);
  };
  const remove = make("button", { onclick: () => changeWitnesses(() => dropWitnesses([witness])) }, "Remove");
  const fields = [field("name", "Name"), field("date", "Date"), field("printing", "Printing", "printings"), field("citation", "Citation")];
  if ("title" in typed) fields.push(field("title", "Title"));
  const legend = make("legend", {}, keys.table ? `${keys.file}, table ${keys.table}` : keys.file);
  witness.box = make("fieldset", {}, legend, make("div", { className: "fields" }, ...fields, remove));
  const radio = make("input", { type: "radio", name: "shown" });
  radio.onchange = () => inTurn("Reading the witness", byId("mark-trouble"), () => show(witness));
  witness.choice = make("label", { className: "choice" }, radio, " ", make("strong"), " ", make("span"));
  byId("witnesses").append(witness.box);
  byId("shown").lastChild.append(witness.choice);
  setup.witnesses.push(witness);
  return witness;
}

function dropWitnesses(unwanted) {
  for (const one of unwanted) {
    if (one.box.contains(document.activeElement)) byId("files").focus();
    one.box.remove();
    one.choice.remove();
  }
  setup.witnesses = setup.witnesses.filter((one) => !unwanted.includes(one));
}

function changeWitnesses(change) {
  inTurn("Reading the witnesses", byId("mark-trouble"), async () => {
    change();
    setup.isChanged = true;
    tickChosenTables();
    drawWitnesses();
    if (setup.witnesses.length) await show(setup.witnesses.includes(setup.shown) ? setup.shown : setup.witnesses[0]);
  });
}

function drawWitnesses() {
  byId("rest").hidden = !setup.witnesses.length;
  byId("shown").hidden = byId("alike-label").hidden = setup.witnesses.length < 2;
  const printings = new Set(setup.witnesses.map((one) => one.typed.printing).filter(Boolean));
  byId("printings").replaceChildren(...[...printings].map((value) => make("option", { value })));
  const widths = setup.witnesses.map((one) => one.verdict?.columns).filter(Boolean);
  const usual = widths.find((width) => 2 * widths.filter((other) => other === width).length >= widths.length);
  for (const { choice, typed, keys, verdict } of setup.witnesses) {
    const [, name, said] = choice.children;
    const isUnlike = verdict?.columns && verdict.columns !== usual;
    name.textContent = typed.name || keys.file;
    said.className = verdict?.trouble || isUnlike ? "trouble" : "faint";
    said.textContent = !verdict ? "…" : verdict.trouble ?? `${counted(verdict.columns, "column")}${isUnlike ? ", unlike the others: look at its grid" : ""}; ${verdict.tally}`;
  }
}

/** One at a time, and only while the editor waits for nothing else. */
function whenIdle() {
  const next = setup.witnesses.find((one) => !one.verdict);
  if (!next) return;
  inTurn(`Checking ${next.typed.name}`, null, async () => {
    next.verdict = await askAbout(next, "verdict").catch((error) => ({ trouble: error.message }));
    drawWitnesses();
  });
}

// Files come in, pages are read, and the tables found in them are offered as witnesses.

const OPTIONS_OF_TEXT = { delimiter: "tab, pipe, semicolon, comma or spaces", encoding: "cp1252, latin2, …", layout: "grid, list or pairs" };
const OPTIONS_OF_PAGES = { pages: "of a PDF or TIFF: 3, or 3-5", region: "0,40%,100%,100%", rotate: "degrees clockwise" };

async function upload(file) {
  let answer, offset = 0;
  do {
    const query = new URLSearchParams({ draft: setup.draft, table: given.table ?? "", name: file.name, size: file.size, offset });
    const piece = await file.slice(offset, offset + given.piece).arrayBuffer()
      .catch(() => Promise.reject(new Error("It can't be read. If it is a folder, choose the files in it.")));
    answer = await send(`upload?${query}`, piece, "application/octet-stream");
    offset += given.piece;
  } while (offset < file.size);
  return answer;
}

/** A box for one file, or for the pages of one witness. */
function fileBox(name) {
  const parts = { tables: make("div"), trouble: make("p", { className: "trouble", role: "alert" }), options: make("div") };
  const element = make("fieldset", {}, make("legend", {}, name), ...Object.values(parts));
  byId("found").append(element);
  return { element, ...parts, described: new Map() };
}

/** Fields for these keys, and a function that gives those that are filled in. */
function optionFields(hints) {
  const inputs = Object.entries(hints).map(([name, placeholder]) => make("input", { name, placeholder }));
  const labels = inputs.map((input) => make("label", {}, input.name[0].toUpperCase() + input.name.slice(1), input));
  return [make("div", { className: "fields" }, ...labels), () => filled(Object.fromEntries(inputs.map((one) => [one.name, one.value])))];
}

const witnessesOf = (file, number) =>
  setup.witnesses.filter(({ keys }) => keys.file === file && (number === undefined || (keys.table ?? 1) === number));

/** `described` has what was typed about each table of the file, which outlasts reading it again. */
function tableChoice(file, keys, table, isAlone, described) {
  const box = make("input", { type: "checkbox" });
  const stem = file.replace(/\.\w+$/, "");
  box.isTaken = () => witnessesOf(file, table.number).length > 0;
  box.take = () => {
    if (box.isTaken()) return;
    const typed = described.get(table.number) ?? { name: isAlone ? stem : `${stem} table ${table.number}`, ...table.as_witness };
    described.set(table.number, addWitness({ file, ...keys, ...(isAlone ? {} : { table: table.number }) }, typed).typed);
  };
  box.onchange = () => {
    const isWanted = box.checked;
    box.isWaiting = true;
    changeWitnesses(() => {
      box.isWaiting = false;
      if (isWanted) box.take();
      else dropWitnesses(witnessesOf(file, table.number));
    });
  };
  const headings = [table.corner, ...table.headings].filter(Boolean).join(" │ ") + (table.columns > table.headings.length ? " …" : "");
  const about = ` ${counted(table.rows, "row")} × ${counted(table.columns, "column")}, ${table.place}. ${headings}`;
  return make("label", { className: "choice" }, box, " ", make("strong", {}, table.title || `Table ${table.number}`), make("span", { className: "faint" }, about));
}

function tickChosenTables() {
  for (const box of byId("found").querySelectorAll(".choice input")) if (!box.isWaiting) box.checked = box.isTaken();
}

/** A file's only table is taken at once, unless it is a witness already. */
async function listTables(box, file, keys, replaced = null) {
  const { tables } = await ask("tables", { file, keys });
  // Only now, so that a refusal costs no witness.
  if (replaced) {
    dropWitnesses(witnessesOf(replaced));
    changeWitnesses(() => {});
  }
  for (const { keys: { table = 1 }, typed } of witnessesOf(file)) box.described.set(table, typed);
  box.tables.replaceChildren(...tables.map((table) => tableChoice(file, keys, table, tables.length === 1, box.described)));
  const choices = [...box.tables.querySelectorAll("input")];
  const takeAll = () => choices.forEach((choice) => choice.take());
  if (tables.length === 1) changeWitnesses(takeAll);
  else {
    const all = make("button", { onclick: () => changeWitnesses(takeAll) }, `Take all ${tables.length}`);
    box.tables.prepend(make("p", {}, "Tick the tables that are witnesses of the one you are editing. ", all));
  }
  tickChosenTables();
}

async function offerText(box, file) {
  const [fields, keys] = optionFields(OPTIONS_OF_TEXT);
  const again = () => inTurn(`Looking for tables in ${file}`, box.trouble, () => listTables(box, file, keys(), file));
  box.options.append(make("details", {}, make("summary", {}, "Not the tables you expected?"), fields, make("button", { onclick: again }, "Look again")));
  await listTables(box, file, {});
}

/** One image is read at once. A PDF may be a whole book, and several images may be one table. */
function offerPages(pages) {
  const files = pages.map((one) => one.file), box = fileBox(files.join(", "));
  const [fields, keys] = optionFields(OPTIONS_OF_PAGES);
  let reading = null;
  const read = () => inTurn(`Reading ${files.join(", ")}, which takes ten seconds or more a page`, box.trouble, async () => {
    const { file } = await ask("scan", { files, keys: keys() });
    await listTables(box, file, {}, reading);
    reading = file;
  });
  const apart = () => {
    box.element.remove();
    dropWitnesses(witnessesOf(reading));
    for (const one of pages) offerPages([one]);
  };
  const isPlain = pages.length === 1 && pages[0].scan !== "PDF";
  const buttons = make("p", {}, make("button", { onclick: read }, isPlain ? "Read again" : pages.length > 1 ? "Read as the pages of one witness" : "Read the pages"),
    pages.length > 1 && " ", pages.length > 1 && make("button", { onclick: () => changeWitnesses(apart) }, "Read each as a witness"));
  box.options.append(make("details", { open: !isPlain }, make("summary", {}, "Read only a part, or turn the page"), fields), buttons);
  if (isPlain) {
    box.options.firstChild.append(buttons);
    read();
  }
}

function addFiles(files) {
  const pages = [];
  for (const file of files) {
    const box = fileBox(file.name);
    inTurn(`Looking for tables in ${file.name}`, box.trouble, async () => {
      const stored = await upload(file);
      setup.isChanged = true;
      if (!stored.scan) return offerText(box, stored.file);
      box.element.remove();
      if (stored.scan === "PDF") offerPages([stored]);
      else pages.push(stored);
    });
  }
  const inOrder = (a, b) => a.file.localeCompare(b.file, "en", { numeric: true });
  inTurn("Looking for tables", null, () => pages.length && offerPages(pages.sort(inOrder)));
}

/** A stored file may hold further tables. */
function offerStored(keys) {
  const box = fileBox(keys.file);
  const own = only(keys, (key) => key in OPTIONS_OF_TEXT || key === "sheet");
  const list = () => inTurn(`Looking for tables in ${keys.file}`, box.trouble, () => listTables(box, keys.file, own));
  box.tables.append(make("button", { onclick: list }, "List its tables"));
}

byId("files").onchange = ({ target }) => {
  addFiles([...target.files]);
  target.value = "";
};
// Anywhere on the page, or a file that misses the box would replace the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type === "drop") addFiles([...event.dataTransfer.files]);
  });
}

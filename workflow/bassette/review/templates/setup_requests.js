// What the set-up page holds, and how it asks the server: one thing at a time, in the editor's order.

const byId = (id) => document.getElementById(id);
const UNREACHED = "The server can't be reached. Start `bassette review` again, and then try again: nothing here is lost.";
/** Keys that only the page changes, so that an answer never undoes what was typed meanwhile. */
const TYPED = ["name", "date", "printing", "citation", "title"];

const setup = {
  draft: crypto.randomUUID().replaceAll("-", ""),
  common: { format_version: 1 }, // the keys of table.yaml, but for those below
  typed: {},
  witnesses: [], // each has `keys`, `typed`, `was` (its place in the stored file) and `verdict`
  shown: null,
  preview: null,
  isChanged: false,
};

/** Text is only ever added as text. */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const only = (keys, test) => Object.fromEntries(Object.entries(keys).filter(([key, value]) => test(key, value)));
const typedOf = (keys) => only(keys, (key) => TYPED.includes(key));
const untypedOf = (keys) => only(keys, (key) => !TYPED.includes(key) && key !== "witnesses");
const filled = (keys) => only(keys, (key, value) => value.trim());

function description() {
  const witnesses = setup.witnesses.map((one) => ({ ...one.keys, ...filled(one.typed) }));
  return { ...setup.common, ...filled(setup.typed), witnesses };
}

async function send(path, body, type) {
  const options = { method: "POST", body, headers: { "Content-Type": type } };
  const response = await served(access, path, options).catch(() => Promise.reject(new Error(UNREACHED)));
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error ?? response.statusText), { status: response.status });
}

function ask(path, body) {
  return send(path, JSON.stringify({ draft: setup.draft, table: given.table, ...body }), "application/json");
}

const askAbout = (witness, path, more = {}) =>
  ask(path, { description: description(), witness: setup.witnesses.indexOf(witness), ...more });

let lastTask = Promise.resolve(), tasksWaiting = 0;

/** Runs `task` after the earlier ones, says what is going on, and puts any refusal in `trouble`. */
function inTurn(doing, trouble, task) {
  tasksWaiting += 1;
  document.body.ariaBusy = "true";
  lastTask = lastTask.then(async () => {
    const began = Date.now(), seconds = make("span", { ariaHidden: "true" });
    byId("working").replaceChildren(make("progress"), `${doing}…`, seconds);
    const clock = setInterval(() => (seconds.textContent = ` ${Math.round((Date.now() - began) / 1000)} s`), 1000);
    if (trouble) trouble.textContent = "";
    try {
      await task();
    } catch (error) {
      (trouble ?? byId("mark-trouble")).textContent = error.message;
    }
    clearInterval(clock);
    byId("working").replaceChildren();
    if (--tasksWaiting === 0) whenIdle();
    document.body.ariaBusy = String(tasksWaiting > 0);
  });
}

// Opening a stored set-up, saving, and leaving.

function save(confirmed) {
  for (const sendText of [...typing]) sendText();
  inTurn("Saving, and collating the witnesses", byId("save-trouble"), async () => {
    byId("confirm").hidden = true;
    try {
      const { table } = await ask("save", { description: description(), digest: given.digest, was: setup.witnesses.map((one) => one.was), confirmed });
      setup.isChanged = false;
      location.assign(`/tables/${encodeURIComponent(table)}/?token=${access.token}`);
      await new Promise(() => {}); // so the page goes on saying that it is at work
    } catch (error) {
      byId("confirm").hidden = error.status !== 422;
      throw error;
    }
  });
}

byId("save").onclick = () => save(false);
byId("confirm").onclick = () => save(true);
byId("back").onclick = async (event) => {
  event.preventDefault();
  await served(access, "/alive").catch(() => {});
  location.assign(byId("back").href);
};
addEventListener("beforeunload", (event) => setup.isChanged && event.preventDefault());
addEventListener("pagehide", () => {
  const headers = { "Content-Type": "application/json", "X-Token": access.token };
  fetch("discard", { method: "POST", headers, body: JSON.stringify({ draft: setup.draft }), keepalive: true }).catch(() => {});
});
// A page that the browser kept has lost its files.
addEventListener("pageshow", (event) => event.persisted && location.reload());

if (given.description) {
  const { witnesses } = given.description;
  Object.assign(setup, { common: untypedOf(given.description), typed: typedOf(given.description) });
  witnesses.forEach((keys, was) => addWitness(untypedOf(keys), typedOf(keys), was));
  for (const keys of new Map(witnesses.map((one) => [one.file, one])).values()) offerStored(keys);
  drawWitnesses();
  inTurn("Reading the witness", byId("mark-trouble"), () => show(setup.witnesses[0]));
}
for (const key of ["title", "citation"]) {
  byId(key).value = setup.typed[key] ?? "";
  byId(key).oninput = () => Object.assign(setup, { typed: { ...setup.typed, [key]: byId(key).value }, isChanged: true });
}

// A displaced run: its extent, and what the edition would read if its values were put back.

const besideRun = []; // functions that each give a further element for a run, or nothing
const MOST_MOVES_SHOWN = 60;

function putBack(place) {
  const isOwn = (one) => one.state === "applied" && !isOnRun(one) && one.action !== "retranscribe";
  if (decisionsAt(place).some(isOwn)) return `${shownText(textAt(place))}, decided alone`;
  return entryAt(place).is_lost ? "lost: to review" : shownText(entryAt(place).restored);
}

/** The cells that are out of place in the edition. Of a long run, those around this one. */
function movesAround(place) {
  const moved = runAround(place).filter((one) => typeof entryAt(one).restored === "string" || entryAt(one).is_lost);
  const isOneColumn = moved.every((one) => columnOf(one) === columnOf(moved[0]));
  const start = clamp(countBelow(moved, place) - MOST_MOVES_SHOWN / 2, 0, moved.length - MOST_MOVES_SHOWN);
  const shown = moved.slice(start, start + MOST_MOVES_SHOWN);
  const line = (tag, attributes, ...texts) => element("tr", attributes, texts.map((text) => element(tag, {}, text)));
  const lines = shown.map((one) => {
    const where = [rowName(rowOf(one)), ...(isOneColumn ? [] : [edition.columns[columnOf(one)]])];
    const printed = shownText(readingsAt(one)[0].printed);
    return line("td", { class: one === place ? "current" : "" }, ...where, printed, putBack(one));
  });
  const headings = line("th", {}, "Row", ...(isOneColumn ? [] : ["Column"]), "As printed", "Put back");
  const remark = shown.length < moved.length && element("small", {}, `These are ${shown.length} of ${moved.length}.`);
  return element("div", { class: "moves" }, element("table", {}, headings, lines), remark);
}

/** What a label or heading would read, if it and not the run beside it is out of place. */
function fittingText(place) {
  const isHere = ([row, column]) => placeAt(row, column) === place;
  return edition.runs.flatMap((run) => run.fitting ?? []).find(isHere)?.[2];
}

/** A label or heading may be what is out of place, in a run that lies along its line. */
aboveValues.push((place) => {
  const [lineOf, line] = rowOf(place) === MARGIN ? [columnOf, "column"] : [rowOf, "row"];
  if (!isMargin(place) || lineOf(place) === MARGIN) return null;
  const inRun = [...placesInRun.values()].flat().find((one) => lineOf(one) === lineOf(place));
  if (inRun === undefined) return null;
  const link = element("a", { href: `#${anchorOf(inRun)}` }, "a displaced run");
  const fit = fittingText(place) && ` They fit ${fittingText(place)}.`;
  return element("p", {}, `Its ${line} has cells in `, link, `: ${runAt(inRun).title}.`, fit);
});

aboveValues.push((place) => {
  const run = runAt(place);
  if (!run) return null;
  const extent = `${run.title}, in ${run.cells.toLocaleString("en")} ${run.cells === 1 ? "cell" : "cells"}.`;
  return element(
    "section",
    { class: "run", "aria-label": "The displaced run" },
    element("p", {}, element("strong", {}, "Displaced run: "), extent),
    besideRun.map((give) => give(run)),
    run.can_be_restored && movesAround(place),
  );
});
onSelection.push(() => {
  const line = byId("details").querySelector(".moves .current");
  const box = line?.closest(".moves");
  if (line) box.scrollTop = line.offsetTop - box.clientHeight / 2;
});

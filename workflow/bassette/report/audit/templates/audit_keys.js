// Tells shortcuts from words and numbers that are typed while no field is open.
// A key that would change decisions.yaml is held for a moment, to see what follows it.

const LETTER_HOLD = 600; // milliseconds
const FIGURE_HOLD = 1200; // figures are typed more slowly
const TYPING_PAUSE = 2000; // after which keys are shortcuts again

const held = new Set(); // each has its `key`, the `place` then selected, and `settle`
let typingUntil = 0;
let lastShortcut = ""; // while no other key has been pressed

/** Resolves to whether the key was meant as a shortcut. A button is always meant. */
function isMeant(event) {
  if (event.type !== "keydown") return true;
  return new Promise((resolve) => {
    const press = { key: event.key.toLowerCase(), place: view.selected };
    press.settle = (verdict) => {
      held.delete(press);
      resolve(verdict);
    };
    held.add(press);
    setTimeout(press.settle, /\d/.test(event.key) ? FIGURE_HOLD : LETTER_HOLD, true);
  });
}

/** Nobody means to decide twice on one cell in a breath, as the start of "keep" or "12" would. */
function mayFollow(press, key) {
  if (press.key === "u") return key === "u"; // "up" and "un" begin words
  return "npuw".includes(key) || press.place !== view.selected;
}

isShortcut = (event) => {
  const key = event.key.toLowerCase();
  const isTyping = event.timeStamp < typingUntil;
  if (event.repeat && !isTyping) return "np".includes(key);
  if (key === " " && !isTyping && !held.size) return false; // it scrolls
  const isCapital = event.shiftKey && !/\d/.test(key);
  if (!isTyping && !isCapital && key in shortcuts && [...held].every((press) => mayFollow(press, key))) {
    lastShortcut = event.key;
    return true;
  }
  event.preventDefault();
  typingUntil = event.timeStamp + TYPING_PAUSE;
  for (const press of held) press.settle(false);
  say("No field is open, so this typing is ignored. Pause or press Esc, and then e, r or w opens one.", true);
  return false;
};

/** Enter ends a number, as in a spreadsheet, and the others take a slip back. */
function dropHeld(event) {
  if (!held.size || isControl(event.target) || !/^(Enter|Escape|Backspace|Delete)$/.test(event.key)) return;
  for (const press of held) press.settle(false);
  say("No field is open, so this typing is ignored.", true);
}

function endTyping() {
  typingUntil = 0;
  for (const press of held) press.settle(true);
}

document.addEventListener("pointerdown", endTyping);
document.addEventListener(
  "keydown",
  (event) => {
    dropHeld(event);
    if (/^(Escape|Tab|Arrow|Page|Home|End)/.test(event.key)) endTyping();
    if (!event.repeat) lastShortcut = "";
    // A key that is kept down neither fills the field that it opened, nor presses a button again.
    else if (isControl(event.target) && [lastShortcut, "Enter"].includes(event.key)) event.preventDefault();
  },
  { capture: true },
);

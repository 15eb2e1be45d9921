// Makes the edition ready only when it is printed, so that no decision and no huge page waits for it.

const NOT_FETCHED =
  "The edition could not be fetched. Check that bassette review is running, and print again.";

/** As the server has it at this moment. */
function fetchPrinted() {
  // The browser prints as soon as this returns, so it can't be left to a promise.
  const request = new XMLHttpRequest();
  request.open("GET", "printed", false);
  request.setRequestHeader("X-Token", data.review.token);
  try {
    request.send();
  } catch {
    // Its status then says so.
  }
  if (request.status === 200) byId("printed").innerHTML = request.responseText;
  else {
    byId("printed").textContent = NOT_FETCHED;
    served(data.review, "state").catch(() => {}); // which renews the token after a restart
  }
}

addEventListener("beforeprint", () => {
  if (document.querySelector("#paper [value=audit]").checked) return;
  const unparsed = byId("printed").querySelector("noscript");
  if (unparsed) byId("printed").innerHTML = unparsed.textContent;
  if (data.review) fetchPrinted();
});

// A new audit draws the switch anew.
let paperChosen = null;
addEventListener("change", ({ target }) => target.name === "paper" && (paperChosen = target.value));
new MutationObserver(() => {
  if (paperChosen) document.querySelector(`#paper [value=${paperChosen}]`).checked = true;
}).observe(document.querySelector("main"), { childList: true });

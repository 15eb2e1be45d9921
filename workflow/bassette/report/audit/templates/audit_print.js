// A review prints the edition as the server has it at that moment, so no decision waits for it.

const NOT_FETCHED =
  "The edition could not be fetched. Check that bassette review is running, and print again.";

addEventListener("beforeprint", () => {
  if (document.querySelector("#paper [value=audit]").checked) return;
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
});

// A new audit draws the switch anew.
let paperChosen = null;
addEventListener("change", ({ target }) => target.name === "paper" && (paperChosen = target.value));
new MutationObserver(() => {
  if (paperChosen) document.querySelector(`#paper [value=${paperChosen}]`).checked = true;
}).observe(document.querySelector("main"), { childList: true });

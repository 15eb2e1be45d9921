// The print of the selected cell, and its place on the page. See scan_views.py.

function drawing(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Left, top, width and height of a box, once its page is turned upright. */
function uprightBox(box, turn) {
  const [left, top, right, bottom] = box.split(",").map(Number);
  const turning = new DOMMatrix().rotate(turn);
  const corners = [left, right].flatMap((x) => [top, bottom].map((y) => turning.transformPoint({ x, y })));
  const [xs, ys] = ["x", "y"].map((axis) => corners.map((corner) => corner[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs) - Math.min(...xs), Math.max(...ys) - Math.min(...ys)];
}

/** The `crop`, and the `locator` that links to its page. Nothing, if the reading has no picture. */
function picturesOf(reading) {
  const page = data.scans.pages.find((one) => one.witness === reading.witness.name && one.number === reading.page);
  if (!page) return null;
  const [left, top, wide, high] = uprightBox(reading.box, page.turn);
  const around = (beside, above) => [left - beside * high, top - above * high, wide + 2 * beside * high, high * (1 + 2 * above)];
  const [x, y, width, height] = around(1 / 6, 1 / 6);
  const picture = (kind, viewBox, label) =>
    drawing(
      "svg",
      { class: kind, viewBox, role: "img", "aria-label": label },
      drawing("use", { href: `#${page.anchor}-picture` }),
      drawing("rect", { class: reading.opinion ?? "", x, y, width, height }),
    );
  const locator = picture("locator", page.whole, `Its place on page ${page.number}`);
  return {
    crop: picture("crop", around(data.scans.beside, data.scans.above).join(" "), "The print of this cell"),
    locator: element("a", { href: `#${page.anchor}` }, locator),
  };
}

besideReading.push((reading) => {
  const pictures = picturesOf(reading);
  return pictures && element("div", { class: "print" }, pictures.crop, pictures.locator);
});

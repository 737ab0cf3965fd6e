// Building elements. Strings only ever become text nodes, so no review can be read as markup.

/** `el("p.note", {lang: "en"}, "text", node)`. The attributes may be left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  return fill(node, children);
}

/** Replace a node's children. Lists are flattened, and whatever is falsy is left out. */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** A word from the reviews, marked with its language so that it gets the right font. */
export function term(text, title) {
  const korean = /\p{Script=Hangul}/u.test(text);
  const lang = korean ? "ko" : /\p{Script=Han}/u.test(text) ? "zh" : "en";
  return el("bdi", { lang, title }, text);
}

/** A table that scrolls sideways on a narrow screen. The first cell of a row is its heading. */
export function table(selector, headings, body) {
  const head = el(
    "thead",
    el(
      "tr",
      headings.filter(Boolean).map((text) => el("th", { scope: "col" }, text)),
    ),
  );
  return el(".scroller", el(selector, head, body));
}

export function tableRow(selector, heading, ...cells) {
  const asCell = (cell) => (cell.tagName === "TD" ? cell : el("td", cell));
  return el(selector, el("th", { scope: "row" }, heading), cells.filter(Boolean).map(asCell));
}

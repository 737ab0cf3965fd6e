// A searchable list of reviews, in the page or in the panel that a number opens.

import { data, held, valueAt } from "./data.js";
import { el, fill } from "./dom.js";
import { passagesOf, reviewItem } from "./review.js";
import { phrase, reviewCount, say, whole } from "./wording.js";

const NEXT_PAGE = 100;

/** Says so if this file lacks the text of some of these reviews. */
export function sampleNotice(rows) {
  const count = rows.filter((row) => held.has(row)).length;
  if (count === rows.length) return null;
  return say("sample", { held: whole(count), total: reviewCount(rows.length) });
}

/** `query` holds the search text and sentiment, and outlives the list if the caller keeps it. */
export function reviewList(
  rows,
  { focus = [], firstPage = 25, query = { text: "", sentiment: "" } },
) {
  const typicality = (row) =>
    Math.max(0, ...focus.flatMap((facet) => passagesOf(facet, row)).map((p) => p.typicality));
  const listed = rows
    .filter((row) => held.has(row))
    .map((row) => [typicality(row), row])
    .sort(([a], [b]) => b - a)
    .map(([, row]) => row);
  const [found, items] = [el("p.found", { role: "status" }), el("ol.reviews")];
  const more = el("button.more", say("show_more"));

  function update() {
    const escaped = query.text.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const search = escaped && new RegExp(escaped, "giu");
    const matches = listed.filter(
      (row) =>
        (!query.sentiment || valueAt(data.sentiment, row) === query.sentiment) &&
        (!search || held.get(row).text.search(search) >= 0),
    );
    const extend = (count) => {
      const next = matches.slice(items.children.length, items.children.length + count);
      items.append(...next.map((row) => reviewItem(row, focus, search)));
      more.hidden = items.children.length === matches.length;
    };
    const isNarrowed = search || query.sentiment;
    fill(
      found,
      isNarrowed && say("matches", { count: whole(matches.length), plural: matches.length }),
    );
    fill(items);
    extend(firstPage);
    more.onclick = () => extend(NEXT_PAGE);
  }

  const narrow = (part) => (event) => {
    query[part] = event.target.value;
    update();
  };
  const option = (label) =>
    el(
      "option",
      { value: label, selected: label === query.sentiment },
      say(label || "any_sentiment"),
    );
  const searchLabel = phrase("search");
  update();
  return el(
    ".review-list",
    listed.length < rows.length && el("p.notice", sampleNotice(rows)),
    el(
      ".controls",
      el("input", {
        type: "search",
        value: query.text,
        placeholder: searchLabel,
        "aria-label": searchLabel,
        oninput: narrow("text"),
      }),
      el(
        "select",
        { "aria-label": phrase("sentiment"), onchange: narrow("sentiment") },
        ["", "neg", "neu", "pos"].map(option),
      ),
      el(
        "span.key",
        el("mark.pos", say("positive_word")),
        " ",
        el("mark.neg", say("negative_word")),
      ),
    ),
    found,
    items,
    more,
  );
}

/** Show some reviews beside the page, which keeps its place. */
export function openPanel({ title, rows, focus }) {
  const panel = document.getElementById("panel");
  const close = el(
    "button.close",
    { onclick: () => panel.close(), "aria-label": phrase("close") },
    "×",
  );
  const heading = el(
    "div",
    el("h2", { id: "panel-title" }, title),
    el("p.total", reviewCount(rows.length)),
  );
  fill(panel, el(".sheet", el("header", heading, close), reviewList(rows, { focus })));
  panel.onclick = (event) => event.target === panel && panel.close();
  panel.showModal();
  panel.scrollTop = 0;
}

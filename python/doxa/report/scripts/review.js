// One review, with its evidence highlighted.

import { data, facets, held, valueAt } from "./data.js";
import { el, fill, term } from "./dom.js";
import { fullDate, say, whole } from "./wording.js";

const EXCERPT = 420;
const LEAD_IN = 120;
const SIGNS = { pos: "+", neg: "−", neu: "○" };

export const sentimentTag = (label) =>
  el(`span.tag.${label}`, el("span", { "aria-hidden": "true" }, SIGNS[label], " "), say(label));

export const passagesOf = (facet, row) => facets[facet]?.passages.get(row) ?? [];

/** A group's short name, with the whole of it as a tooltip. */
export const groupLabel = (code) => term(data.group.short[code], data.group.values[code]);

/** Where a review was written about, when, and with how many stars. */
export function factsOf(row) {
  const [rating, day] = [data.rating, data.day].map((column) => valueAt(column, row));
  return [
    rating !== undefined && el("span", `${+rating.toFixed(2)}★`),
    data.group?.codes[row] >= 0 && groupLabel(data.group.codes[row]),
    day !== undefined && el("span", fullDate(day)),
  ];
}

/** `focus` lists the facets that the reader asked about, and `search` is their pattern, if any. */
export function reviewItem(row, focus, search) {
  const { language, text } = held.get(row);
  const hits = search ? [...text.matchAll(search)] : [];
  const layers = {
    hit: hits.map((hit) => ({ start: hit.index, end: hit.index + hit[0].length })),
    focus: focus.flatMap((facet) => passagesOf(facet, row)),
    pos: passagesOf(data.evidence.pos, row),
    neg: passagesOf(data.evidence.neg, row),
    title: passagesOf(data.evidence.title, row),
  };
  const body = el("p.text", { lang: language, dir: "auto" });
  const showAll = () => fill(body, highlighted(text, 0, text.length, layers));
  if (text.length < 1.5 * EXCERPT) showAll();
  else {
    const first = layers.hit[0] ?? layers.focus[0] ?? { start: 0, end: 0 };
    const start = wordEdge(text, first.start - LEAD_IN);
    const end = wordEdge(text, Math.max(start + EXCERPT, first.end));
    const more = el("button.link", { onclick: showAll, lang: data.language }, say("read_all"));
    fill(
      body,
      start > 0 && "… ",
      highlighted(text, start, end, layers),
      end < text.length && " …",
      " ",
      more,
    );
  }
  const status = valueAt(data.status, row);
  const themes = data.themes.filter((theme) => passagesOf(theme.facet, row).length);
  return el(
    "li.review",
    { "data-row": row },
    el(
      ".facts",
      sentimentTag(valueAt(data.sentiment, row)),
      factsOf(row),
      status !== "ok" && el("span", say(`status_${status}`)),
      el("span.row-number", say("row", { number: whole((data.positions[row] ?? row) + 1) })),
    ),
    body,
    themes.length &&
      el(
        ".chips",
        themes.map((theme) => el(`span.chip.${theme.kind}`, term(theme.name))),
      ),
  );
}

/** A place at or just before `at` that splits no word, or in unspaced text no character. */
export function wordEdge(text, at) {
  if (at <= 0 || at >= text.length) return Math.min(Math.max(at, 0), text.length);
  const space = text.lastIndexOf(" ", at);
  if (space > 0 && at - space < 20) return space;
  return text.codePointAt(at - 1) > 0xffff ? at - 1 : at;
}

/** The text from `start` to `end`, cut wherever a span begins or ends. */
function highlighted(text, start, end, layers) {
  const names = Object.keys(layers);
  const bits = new Uint8Array(end - start);
  names.forEach((name, layer) => {
    for (const span of layers[name]) {
      for (let at = Math.max(span.start, start); at < Math.min(span.end, end); at++)
        bits[at - start] |= 1 << layer;
    }
  });
  const pieces = [];
  for (let from = 0, to = 1; to <= bits.length; to++) {
    if (bits[to] === bits[from]) continue;
    const classes = names.filter((_, layer) => bits[from] & (1 << layer));
    const piece = text.slice(start + from, start + to);
    pieces.push(classes.length ? el(["mark", ...classes].join("."), piece) : piece);
    from = to;
  }
  return pieces;
}

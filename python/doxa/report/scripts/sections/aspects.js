// The things that reviews name, with how many speak ill and well of each.

import { data } from "../data.js";
import { el, table, tableRow, term } from "../dom.js";
import { figure, opener, showSome } from "../widgets.js";
import { phrase, say } from "../wording.js";

export function aspectsSection(view) {
  const aspects = data.aspects
    .map(({ name, facets: parts }) => {
      const side = (label) => ({
        title: `${name} · ${phrase(label)}`,
        rows: view.rowsOf(parts[label]),
        focus: [parts[label]],
      });
      const [neg, neu, pos] = ["neg", "neu", "pos"].map(side);
      const rows = [...new Set([neg, neu, pos].flatMap((part) => part.rows))].sort((a, b) => a - b);
      return { name, neg, pos, all: { title: name, rows, focus: Object.values(parts) } };
    })
    .filter(({ all }) => all.rows.length)
    .sort((a, b) => b.all.rows.length - a.all.rows.length);
  const longest = Math.max(
    1,
    ...aspects.flatMap(({ neg, pos }) => [neg.rows.length, pos.rows.length]),
  );
  const wing = (label, selection) =>
    el(
      "td.wing",
      el(
        `.${label}`,
        opener(`.part.${label}`, selection, { "--share": selection.rows.length / longest }),
        figure(selection),
      ),
    );
  const line = ({ name, neg, pos, all }) =>
    tableRow("tr", term(name), figure(all), wing("neg", neg), wing("pos", pos));
  const body = el("tbody");
  const more = showSome(body, aspects, line, 12);
  const headings = [say("aspect"), say("review_count"), say("neg"), el("span.words", say("pos"))];
  return (
    aspects.length && [
      el("p.lead", say("aspects_lead")),
      table("table.aspects", headings, body),
      more,
    ]
  );
}

// How far to trust the labels: their agreement with the ratings, their limits, and the settings.

import { data, partition } from "../data.js";
import { el, table, tableRow } from "../dom.js";
import { isSmall } from "../stats.js";
import { bySentiment, figure, shareFigure, shareWithInterval } from "../widgets.js";
import { phrase, reviewCount, say } from "../wording.js";

export function trustSection(view) {
  const settings = Object.entries(data.settings).map(([name, value]) => [
    el("dt", say(`setting_${name}`)),
    el("dd", value),
  ]);
  return [
    agreement(view) || el("p", say("unchecked")),
    el("h3", say("limits")),
    el(
      "ul.limits",
      ["limit_themes", "limit_intervals", "limit_tone"].map((key) => el("li", say(key))),
    ),
    el("h3", say("settings")),
    el("dl.settings", settings),
  ];
}

function band(rows, code) {
  const selection = { title: phrase(`rated_${data.verdict.values[code]}`), rows };
  return { selection, ...bySentiment(selection) };
}

function agreement(view) {
  const bands = data.verdict ? partition(view.rows, data.verdict).map(band) : [];
  if (!bands.some(({ selection }) => selection.rows.length)) return null;
  const line = ({ selection, neg, neu, pos }) => {
    const cells = [neg, neu, pos].map((part) => shareWithInterval(part, selection.rows.length));
    return tableRow(
      isSmall(selection.rows) ? "tr.small" : "tr",
      selection.title,
      figure(selection),
      ...cells,
    );
  };
  const [low, , high] = bands;
  const checked = {
    title: phrase("checked"),
    rows: [...low.selection.rows, ...high.selection.rows],
  };
  const agreeing = { title: phrase("agreeing"), rows: [...low.neg.rows, ...high.pos.rows] };
  const undecided = { title: phrase("read_neu"), rows: [...low.neu.rows, ...high.neu.rows] };
  const opposed = { title: phrase("opposed"), rows: [...low.pos.rows, ...high.neg.rows] };
  const share = (selection) => shareFigure(selection, checked.rows.length);
  const count = (selection) => figure(selection, reviewCount(selection.rows.length));
  const body = el("tbody", bands.filter(({ selection }) => selection.rows.length).map(line));
  return [
    checked.rows.length &&
      el(
        "p",
        say("agreement", {
          count: count(checked),
          share: share(agreeing),
          undecided: share(undecided),
          opposed: share(opposed),
        }),
      ),
    table(
      "table.agreement",
      [
        say("rating"),
        say("review_count"),
        ...["neg", "neu", "pos"].map((label) => say(`read_${label}`)),
      ],
      body,
    ),
    el("p", say("mismatches", { high: count(high.neg), low: count(low.pos) })),
  ];
}

// What was read, and the findings in a few sentences.

import { data, largestThemes, partition, valueAt } from "../data.js";
import { el, term } from "../dom.js";
import { sampleNotice } from "../list.js";
import { groupLabel } from "../review.js";
import { rankGroups, rate, ratingEffect, ratingOf } from "../stats.js";
import {
  bySentiment,
  figure,
  intervalText,
  kindSelection,
  ratingFigure,
  shareFigure,
  themeSelection,
  within,
} from "../widgets.js";
import { fullDate, oneDecimal, phrase, reviewCount, say, whole } from "../wording.js";
import { trendFindings } from "./trends.js";

export function overviewSection(view) {
  const everything = { title: phrase("all_reviews"), rows: view.rows };
  return [
    view.rows.length
      ? [
          tiles(everything),
          el(
            "ul.findings",
            findings(view).map((line) => line && el("li", line)),
          ),
        ]
      : el("p.notice", say("nothing")),
    el(".reading", el("p", accounting(view), " ", sampleNotice(view.rows)), columnsTaken()),
  ];
}

function tiles(everything) {
  const total = everything.rows.length;
  const tile = (selector, label, value, note) =>
    el(selector, el(".label", say(label)), el(".value", value), el(".note", note));
  const share = (label, own) =>
    tile(
      `.tile.${label}`,
      label,
      shareFigure(own, total),
      say("likely", { interval: intervalText(rate(own.rows.length, total)) }),
    );
  const { pos, neu, neg } = bySentiment(everything);
  return el(
    ".tiles",
    tile(".tile", "counted", figure(everything), dateSpan(everything.rows)),
    ratingOf(everything.rows) &&
      tile(
        ".tile",
        "mean_rating",
        ratingFigure(everything),
        say("scale", { low: `${data.rating.low}`, high: `${data.rating.high}` }),
      ),
    share("pos", pos),
    share("neu", neu),
    share("neg", neg),
  );
}

function dateSpan(rows) {
  const days = data.day
    ? partition(rows, data.day)
        .filter((part) => part.length)
        .map(([row]) => valueAt(data.day, row))
    : [];
  return days.length && [...new Set([days[0], days.at(-1)])].map(fullDate).join(" – ");
}

function findings(view) {
  const total = view.rows.length;
  const [complaints, praises] = ["complaint", "praise"].map((kind) => largestThemes(view, kind));
  const about = (theme) => ({
    theme: el("strong", term(theme.name)),
    count: figure(themeSelection(theme), reviewCount(theme.rows.length)),
    share: shareFigure(themeSelection(theme), total),
  });
  const costliest = costliestOf(complaints, view);
  const costKey = costliest?.facet === complaints[0]?.facet ? "finding_cost_too" : "finding_cost";
  return [
    complaints.length && say("finding_complaint", about(complaints[0])),
    costliest &&
      say(costKey, {
        ...about(costliest),
        rating: ratingFigure(themeSelection(costliest)),
        gap: oneDecimal(-costliest.gap),
      }),
    groupFinding(view),
    ...trendFindings(view),
    praises.length && say("finding_praise", about(praises[0])),
  ];
}

function groupFinding(view) {
  const complaining = kindSelection(view, "complaint");
  const ranked = rankGroups(complaining.rows, view);
  const worst = ranked.find((group) => group.standsOut) ?? ranked[0];
  if (!(worst?.share > complaining.rows.length / view.rows.length)) return null;
  const own = view.byGroup[worst.group];
  const others = complaining.rows.filter((row) => data.group.codes[row] !== worst.group);
  return say(worst.standsOut ? "finding_group" : "finding_group_unsure", {
    group: el("strong", groupLabel(worst.group)),
    share: shareFigure(within(complaining, worst.name, worst.rows), own.length),
    elsewhere: shareFigure(
      within(complaining, phrase("elsewhere"), others),
      view.rows.length - own.length,
    ),
  });
}

/** The columns that were taken. Behind them are the options that would change the reading. */
function columnsTaken() {
  const columns = Object.entries(data.columns).map(([role, name]) =>
    el("span", say(`column_${role}`), " ", el("b", term(name))),
  );
  return el(
    "details",
    el("summary", columns),
    el(
      "ul",
      data.notes.map((note) => el("li", note)),
    ),
  );
}

/** The complaint whose reviews pull the mean rating down most. */
function costliestOf(complaints, view) {
  const overall = ratingOf(view.rows);
  const effects = complaints.map((theme) => {
    const own = ratingOf(theme.rows);
    return { ...theme, ...(own && ratingEffect(own, overall)) };
  });
  return effects.filter(({ gap }) => gap <= -0.05).sort((a, b) => a.pull - b.pull)[0];
}

/** Where every row of the input went. */
function accounting(view) {
  const sentences = partition(view.all, data.status).map((rows, code) => {
    const status = data.status.values[code];
    const count = figure({ title: phrase(`status_${status}`), rows });
    return (
      status !== "ok" && rows.length && [" ", say(`rows_${status}`, { count, plural: rows.length })]
    );
  });
  const all = figure({ title: phrase("all_rows"), rows: view.all }, whole(view.all.length));
  return [say("rows_read", { count: all, plural: view.all.length }), sentences];
}

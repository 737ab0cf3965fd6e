// The share of reviews that raise each large theme, period by period.

import { data, partition, themesIn } from "../data.js";
import { el, term } from "../dom.js";
import { periodsOf } from "../periods.js";
import { findChange, isSmall, rate } from "../stats.js";
import {
  bar,
  bySentiment,
  figure,
  groupName,
  kindSwitch,
  shareFigure,
  themeSelection,
  within,
} from "../widgets.js";
import { percent, phrase, reviewCount, say, whole } from "../wording.js";

const TREND_THEMES = 8;
// In a large file, even a slight change is more than chance.
const LARGE_CHANGE = 1.25;
const SCALES = [0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1];
const ARROWS = { rising: "↗", falling: "↘", steady: "→", mix: "⇄" };
const trendsShown = { kind: "complaint" };

const periodsIn = (view) => (view.periods ??= data.day && periodsOf(view.rows));

export function trendsSection(view) {
  const periods = periodsIn(view);
  if (!periods) return null;
  const lead = say("trends_lead", {
    unit: phrase(`unit_${periods.unit}`),
    small: whole(data.smallGroup),
  });
  const charts = (kind) =>
    el(
      `.charts.${kind}`,
      [sentimentSeries(view, kind), ...themeSeries(view, kind)].map((series) =>
        chart(series, periods),
      ),
    );
  return [el("p.lead", lead), kindSwitch(trendsShown, charts)];
}

/** A sentence for each of the first complaints that have moved by enough to matter. */
export function trendFindings(view) {
  if (!periodsIn(view)) return [];
  const moving = themeSeries(view, "complaint").filter(
    ({ trend, sides }) => (trend === "rising" || trend === "falling") && isLarge(sides),
  );
  return moving
    .slice(0, 2)
    .map((series) =>
      say(`finding_${series.trend}`, {
        theme: el("strong", term(series.title)),
        ...comparison(series, view.periods),
      }),
    );
}

function isLarge([before, baseBefore, after, baseAfter]) {
  const shares = [before.length / baseBefore.length, after.length / baseAfter.length];
  return Math.max(...shares) >= LARGE_CHANGE * Math.min(...shares);
}

function sentimentSeries(view, kind) {
  const label = kind === "complaint" ? "neg" : "pos";
  const { rows } = bySentiment({ rows: view.rows })[label];
  return seriesOf({ title: phrase(`${label}_reviews`), rows }, view.periods);
}

const themeSeries = (view, kind) =>
  themesIn(view, kind)
    .slice(0, TREND_THEMES)
    .map((theme) => seriesOf(themeSelection(theme), view.periods));

function seriesOf(selection, periods) {
  const parts = partition(selection.rows, periods);
  return { ...selection, parts, ...findChange(parts, periods.bases) };
}

/** The date of a series' change, and its rates on either side. */
function comparison(series, periods) {
  if (series.trend === "steady") return {};
  const date = periods.values[series.start];
  const [before, baseBefore, after, baseAfter] = series.sides;
  const side = (key, rows, base) =>
    shareFigure(within(series, phrase(key, { date }), rows), base.length);
  return {
    date,
    earlier: side("before", before, baseBefore),
    later: side("since", after, baseAfter),
  };
}

function chart(series, periods) {
  const { bases, values: names } = periods;
  // Thin periods have huge intervals, which would flatten the rest if they set the scale.
  const typical = bases.map((base) => base.length).sort((a, b) => a - b)[bases.length >> 1];
  const heights = bases.map((base, at) => {
    const { share, high } = rate(series.parts[at].length, base.length);
    if (isSmall(base) && typical >= data.smallGroup) return 0;
    return base.length >= typical / 4 ? high : share;
  });
  const limit = SCALES.find((top) => top >= Math.max(...heights));
  const column = (rows, at) =>
    bar(
      isSmall(bases[at]) ? ".column.small" : ".column",
      within(series, names[at], rows),
      bases[at].length,
      limit,
    );
  const verdict = say(`trend_${series.trend}`, {
    ...comparison(series, periods),
    group: data.group && groupName(),
  });
  return el(
    `figure.chart.${series.trend}`,
    el("figcaption", el("h4", term(series.title)), figure(series, reviewCount(series.rows.length))),
    el(".plot-area", { "data-limit": percent(limit) }, series.parts.map(column)),
    el(".axis", el("span", names[0]), el("span", names.at(-1))),
    el("p.verdict", el("span", { "aria-hidden": "true" }, ARROWS[series.trend], " "), verdict),
  );
}

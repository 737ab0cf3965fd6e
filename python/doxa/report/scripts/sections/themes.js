// The largest complaints and praises as cards, and then every theme in tables.

import { data, largestThemes, themesIn } from "../data.js";
import { el, table, tableRow, term } from "../dom.js";
import { groupLabel } from "../review.js";
import { concentration, ratingEffect, ratingOf } from "../stats.js";
import {
  bar,
  figure,
  kindSelection,
  limitOf,
  opener,
  ratingFigure,
  shareFigure,
  shareWithInterval,
  showSome,
  themeSelection,
  typicalQuote,
  within,
} from "../widgets.js";
import { percent, phrase, reviewCount, say, twoDecimals } from "../wording.js";

const CARDS = 5;
const TABLE_ROWS = 12;

function themesByKind(view, listed) {
  return ["complaint", "praise"].map((kind) => ({ kind, themes: listed(view, kind) }));
}

export function topSection(view) {
  const kinds = themesByKind(view, largestThemes).filter(({ themes }) => themes.length);
  const overall = ratingOf(view.rows);
  const column = ({ kind, themes }) => {
    const limit = limitOf(themes, view.rows.length);
    const cards = themes.slice(0, CARDS).map((theme) => card(theme, view, limit, overall));
    return el(`.${kind}`, el("h3", say(`top_${kind}s`)), el("ol.cards", cards));
  };
  return kinds.length && [el("p.lead", say("top_lead")), el(".columns", kinds.map(column))];
}

function card(theme, view, limit, overall) {
  const [selection, total] = [themeSelection(theme), view.rows.length];
  const place = concentration(theme.rows, view);
  const effect = effectFigure(selection, overall);
  return el(
    "li.card",
    el(
      "header",
      el("h4", opener(".name", selection, {}, term(theme.name))),
      el(".share", shareFigure(selection, total)),
    ),
    bar(".bar", selection, total, limit),
    el(
      ".facts",
      figure(selection, reviewCount(theme.rows.length)),
      ratingOf(theme.rows) && el("span", say("rated", { rating: ratingFigure(selection) })),
      effect && el("span", say("moves_mean", { effect })),
      place && el("span", say("most_in", { group: placeFigure(selection, place) })),
    ),
    typicalQuote(theme),
  );
}

const placeFigure = (selection, place) =>
  figure(within(selection, place.name, place.rows), [
    groupLabel(place.group),
    ` (${percent(place.share)})`,
  ]);

/** How far a selection's reviews move the mean rating, if that can be said. */
function effectFigure(selection, overall) {
  const own = ratingOf(selection.rows);
  const effect = own && ratingEffect(own, overall);
  return effect && figure({ ...selection, rows: own.rows }, signed(effect.pull));
}

export function themesSection(view) {
  const overall = ratingOf(view.rows);
  const parts = themesByKind(view, themesIn).map(({ kind, themes }) => {
    const any = kindSelection(view, kind);
    const facet = data.kinds[kind].other;
    const other = { title: phrase(`other_${kind}`), rows: view.rowsOf(facet), focus: [facet] };
    const count = (selection) => figure(selection, reviewCount(selection.rows.length));
    const coverage = say(`coverage_${kind}`, {
      any: count(any),
      share: shareFigure(any, view.rows.length),
      other: count(other),
    });
    return (
      (any.rows.length || themes.length) &&
      el(
        `.${kind}`,
        el("h3", say(`${kind}s`)),
        el("p.lead", coverage),
        themes.length && themeTable(themes, view, overall),
      )
    );
  });
  return parts.some(Boolean) && [parts, overall && el("p.footnote", say("pull_note"))];
}

function themeTable(themes, view, overall) {
  const total = view.rows.length;
  const limit = limitOf(themes, total);
  const line = (theme) => {
    const selection = themeSelection(theme);
    const place = concentration(theme.rows, view);
    return tableRow(
      "tr",
      [term(theme.name), theme.pinned && el("small.pinned", say("pinned"))],
      figure(selection),
      shareWithInterval(selection, total),
      el("td.plot", bar(".bar", selection, total, limit)),
      overall && ratingFigure(selection),
      overall && (effectFigure(selection, overall) ?? "–"),
      data.group && el("td.words", place ? placeFigure(selection, place) : "–"),
    );
  };
  const body = el("tbody");
  const more = showSome(body, themes, line, TABLE_ROWS);
  const headings = [
    say("theme"),
    say("review_count"),
    say("share"),
    " ",
    overall && say("mean_rating"),
    overall && say("pull"),
    data.group && el("span.words", say("concentrated")),
  ];
  return [table("table.themes", headings, body), more];
}

const signed = (stars) =>
  `${stars <= -0.005 ? "−" : stars >= 0.005 ? "+" : ""}${twoDecimals(Math.abs(stars))}★`;

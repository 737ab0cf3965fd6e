// The parts that sections share. A `selection` is {title, rows, focus}: some reviews, what to call
// them, and the facets to highlight in them.

import { data, held, partition } from "./data.js";
import { el, term } from "./dom.js";
import { openPanel } from "./list.js";
import { factsOf, passagesOf, wordEdge } from "./review.js";
import { rate, ratingOf } from "./stats.js";
import { oneDecimal, percent, phrase, reviewCount, say, whole } from "./wording.js";

const LONGEST_QUOTE = 220;

/** A button that opens the reviews of a selection. */
export function opener(selector, selection, attributes, ...children) {
  const { title, rows } = selection;
  const label = `${title}: ${reviewCount(rows.length)}`;
  const opens = {
    onclick: () => openPanel(selection),
    "data-count": rows.length,
    disabled: !rows.length,
  };
  return el(`button${selector}`, { title: label, ...opens, ...attributes }, children);
}

export const figure = (selection, text = whole(selection.rows.length)) =>
  opener(".figure", selection, {}, text);

export const within = (selection, name, rows) => ({
  ...selection,
  title: `${selection.title} · ${name}`,
  rows,
});

export const themeSelection = (theme) => ({
  title: theme.name,
  rows: theme.rows,
  focus: [theme.facet],
});

/** The reviews that hold any complaint, or any praise. */
export const kindSelection = (view, kind) => ({
  title: phrase(`any_${kind}`),
  rows: view.rowsOf(data.kinds[kind].any),
  focus: [
    ...data.themes.filter((theme) => theme.kind === kind).map((theme) => theme.facet),
    data.kinds[kind].other,
  ],
});

export function intervalText({ low, high }) {
  const show = percent(low) === percent(high) ? (share) => `${oneDecimal(100 * share)}%` : percent;
  return `${show(low).replace("%", "")}–${show(high)}`;
}

/** A rate in full, for a tooltip. */
export function rateText(selection, total) {
  const found = rate(selection.rows.length, total);
  const values = {
    count: whole(selection.rows.length),
    total: reviewCount(total),
    share: percent(found.share),
  };
  return `${selection.title}: ${phrase("rate", { ...values, interval: intervalText(found) })}`;
}

export function shareFigure(selection, total) {
  return opener(
    ".figure",
    selection,
    { title: rateText(selection, total) },
    percent(selection.rows.length / (total || 1)),
  );
}

export const shareWithInterval = (selection, total) => [
  shareFigure(selection, total),
  el("span.interval", intervalText(rate(selection.rows.length, total))),
];

/** A bar with a whisker for its interval. `limit` is the share at its far end. */
export function bar(selector, selection, total, limit) {
  const { share, low, high } = rate(selection.rows.length, total);
  const [length, from, to] = [share, low, high].map((value) => Math.min(1, value / limit));
  const attributes = {
    title: rateText(selection, total),
    "--share": length,
    "--low": from,
    "--high": to,
  };
  return opener(selector, selection, attributes, el("span.fill"), total && el("span.whisker"));
}

/** The share that fits the longest whisker of some selections. */
export const limitOf = (selections, total) =>
  Math.max(0.01, ...selections.map(({ rows }) => rate(rows.length, total).high));

export function ratingFigure(selection) {
  const rating = ratingOf(selection.rows);
  return rating ? figure({ ...selection, rows: rating.rows }, `${oneDecimal(rating.mean)}★`) : "–";
}

/** A selection's negative, neutral and positive reviews. */
export function bySentiment(selection) {
  const parts = partition(selection.rows, data.sentiment);
  return Object.fromEntries(
    data.sentiment.values.map((label, at) => [label, within(selection, phrase(label), parts[at])]),
  );
}

/** One bar in three parts. They differ in place and pattern as well as in colour. */
export function sentimentBar(selection) {
  const total = selection.rows.length;
  const part = ([label, own]) =>
    own.rows.length &&
    opener(`.part.${label}`, own, {
      title: rateText(own, total),
      "--share": own.rows.length / total,
    });
  return el(".stack", Object.entries(bySentiment(selection)).map(part));
}

export const sentimentKey = () =>
  el(
    "p.key",
    data.sentiment.values.map((label) => el("span", el(`i.swatch.${label}`), say(label))),
  );

export function quote(row, start = 0, end = Infinity) {
  const { language, text } = held.get(row);
  const stop = end - start > LONGEST_QUOTE ? wordEdge(text, start + LONGEST_QUOTE) : end;
  const words = text.slice(start, stop).trim() + (stop < Math.min(end, text.length) ? " …" : "");
  return el("blockquote", el("q", { lang: language }, words), el(".facts", factsOf(row)));
}

/** The most typical passage of a theme among the reviews in view. */
export function typicalQuote(theme) {
  let best = null;
  for (const row of theme.rows) {
    for (const passage of passagesOf(theme.facet, row)) {
      if (!best || passage.typicality > best.typicality) best = { row, ...passage };
    }
  }
  return best && quote(best.row, best.start, best.end);
}

/** Fill a container with the first few items, and give a button that adds more. */
export function showSome(container, items, build, count) {
  const extend = (by) => {
    const shown = container.children.length;
    container.append(...items.slice(shown, shown + by).map(build));
    more.hidden = container.children.length === items.length;
    more.textContent = phrase("show_rest", {
      count: whole(items.length - container.children.length),
    });
  };
  const more = el("button.more", { onclick: () => extend(200) });
  extend(items.length <= count + 2 ? items.length : count);
  return more;
}

/** Buttons that switch a part of the page between complaints and praise. `state` remembers. */
export function kindSwitch(state, build) {
  const content = el("div", build(state.kind));
  const choice = (kind) => {
    const choose = () => {
      state.kind = kind;
      buttons.forEach((button) => button.setAttribute("aria-pressed", button.value === kind));
      content.replaceChildren(el("div", build(kind)));
    };
    return el(
      "button",
      { value: kind, "aria-pressed": `${kind === state.kind}`, onclick: choose },
      say(`${kind}s`),
    );
  };
  const buttons = ["complaint", "praise"].map(choice);
  return [el(".switch", buttons), content];
}

export const groupName = () => term(data.group.name);

// The controls that narrow the whole report to a group, a span of dates or a range of ratings.

import { data, valueAt } from "./data.js";
import { el } from "./dom.js";
import { groupName } from "./widgets.js";
import { DAY, fullDate, phrase, say } from "./wording.js";

const isoDate = (day) => new Date(day * DAY).toISOString().slice(0, 10);

export function filterForm() {
  const field = (label, ...controls) => el("fieldset", el("legend", label), controls);
  const select = (name, label, blank, options) =>
    el("select", { name, "aria-label": label }, el("option", { value: "" }, blank), options);
  const stars = (name, label) => {
    const steps = [
      ...new Set(data.rating.values.flatMap((value) => [Math.floor(value), Math.ceil(value)])),
    ];
    const options = steps
      .sort((a, b) => a - b)
      .map((step) => el("option", { value: step }, `${step}★`));
    return select(name, phrase(label), say(label), options);
  };
  const date = (name, label) => {
    const [min, max] = [data.day.values[0], data.day.values.at(-1)].map(isoDate);
    return el("input", { type: "date", name, min, max, "aria-label": phrase(label) });
  };
  const groups = data.group?.values.map((name, code) => el("option", { value: code }, name));
  return el(
    "form.filters",
    { "aria-label": phrase("filters"), onsubmit: (event) => event.preventDefault() },
    data.group && field(groupName(), select("group", data.group.name, say("all"), groups)),
    data.day && field(say("dates"), date("first", "from"), "–", date("last", "until")),
    data.rating &&
      field(say("rating"), stars("lowest", "lowest"), "–", stars("highest", "highest")),
  );
}

/** What the form asks for: a test of a row, and the same in words. */
export function readFilters(form) {
  const read = (name, parse) =>
    form.elements[name]?.value ? parse(form.elements[name].value) : undefined;
  const asDay = (text) => Date.parse(text) / DAY;
  const group = read("group", Number);
  const ranges = [
    { column: data.day, low: read("first", asDay), high: read("last", asDay), show: fullDate },
    {
      column: data.rating,
      low: read("lowest", Number),
      high: read("highest", Number),
      show: (step) => `${step}★`,
    },
  ].filter(({ low, high }) => Number.isFinite(low) || Number.isFinite(high));
  const isIn =
    (row) =>
    ({ column, low = -Infinity, high = Infinity }) =>
      valueAt(column, row) >= low && valueAt(column, row) <= high;
  const describe = ({ column, low = column.values[0], high = column.values.at(-1), show }) =>
    [...new Set([low, high])].map(show).join(" – ");
  return {
    passes: (row) =>
      (group === undefined || data.group.codes[row] === group) && ranges.every(isIn(row)),
    description: [data.group?.values[group], ...ranges.map(describe)].filter(Boolean).join(" · "),
  };
}

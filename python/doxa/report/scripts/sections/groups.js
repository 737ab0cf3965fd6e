// A heat map of the largest themes in each group, with the most affected group first.

import { data, partition, themesIn } from "../data.js";
import { el, table, tableRow, term } from "../dom.js";
import { groupLabel } from "../review.js";
import { isSmall, rankGroups, ratingOf } from "../stats.js";
import {
  figure,
  groupName,
  kindSelection,
  kindSwitch,
  opener,
  rateText,
  ratingFigure,
  shareWithInterval,
  showSome,
  themeSelection,
  within,
} from "../widgets.js";
import { percent, say, whole } from "../wording.js";

const HEAT_COLUMNS = 6;
const groupsShown = { kind: "complaint" };

export function groupsSection(view) {
  if (!data.group || view.byGroup.filter((rows) => rows.length).length < 2) return null;
  return [
    el("p.lead", say("groups_lead", { small: whole(data.smallGroup) })),
    kindSwitch(groupsShown, (kind) => heatMap(view, kind)),
  ];
}

function heatMap(view, kind) {
  const themes = themesIn(view, kind).slice(0, HEAT_COLUMNS);
  const selections = [kindSelection(view, kind), ...themes.map(themeSelection)];
  const parts = selections.map(({ rows }) => partition(rows, data.group));
  const groups = view.byGroup
    .map((rows, code) => {
      const name = data.group.values[code];
      const [any, ...cells] = selections.map((selection, at) =>
        within(selection, name, parts[at][code]),
      );
      // Small groups go last, so that a few reviews cannot put one on top.
      const rank = any.rows.length / rows.length - 2 * isSmall(rows);
      return { code, name, rows, any, cells, rank };
    })
    .filter(({ rows }) => rows.length)
    .sort((a, b) => b.rank - a.rank);
  const hottest = groups
    .filter(({ rows }) => !isSmall(rows))
    .reduce(
      (most, { rows, cells }) =>
        Math.max(most, ...cells.map((cell) => cell.rows.length / rows.length)),
      0.01,
    );
  const hasRatings = ratingOf(view.rows);
  const standouts = themes.map(({ rows }) =>
    rankGroups(rows, view).flatMap(({ group, standsOut }) => (standsOut ? group : [])),
  );
  const line = ({ code, name, rows, any, cells }) => {
    const heat = (cell, theme) => {
      const share = cell.rows.length / rows.length;
      const attributes = {
        title: rateText(cell, rows.length),
        "--heat": isSmall(rows) ? 0 : (share / hottest) ** 0.75,
      };
      const style = standouts[theme].includes(code) ? ".standout" : "";
      return el("td.heat", opener(style, cell, attributes, share ? percent(share) : "–"));
    };
    const own = { title: name, rows };
    const cellsAfterName = [
      figure(own),
      hasRatings && ratingFigure(own),
      shareWithInterval(any, rows.length),
      ...cells.map(heat),
    ];
    return tableRow(isSmall(rows) ? "tr.small" : "tr", groupLabel(code), ...cellsAfterName);
  };
  const body = el("tbody");
  const more = showSome(body, groups, line, 15);
  const headings = [
    groupName(),
    say("review_count"),
    hasRatings && say("mean_rating"),
    say(`any_${kind}`),
    ...themes.map((theme) => el("span.centred", term(theme.name))),
  ];
  return [table(`table.groups.${kind}`, headings, body), more];
}

// Rates and comparisons. They are worked out in the page, so that they follow the filters.

import { data, partition, valueAt } from "./data.js";

const Z_95 = 1.959964;
// The best of two dozen places to split a steady series passes this about once in a hundred.
const Z_CHANGE = 3.3;

export const isSmall = (rows) => rows.length < data.smallGroup;

/** A share with its Wilson score interval. */
export function rate(count, total) {
  const z = Z_95;
  if (!total) return { share: 0, low: 0, high: 0 };
  const centre = (count + (z * z) / 2) / (total + z * z);
  const reach = (z * Math.sqrt((count * (total - count)) / total + (z * z) / 4)) / (total + z * z);
  return {
    share: count / total,
    low: Math.max(0, centre - reach),
    high: Math.min(1, centre + reach),
  };
}

/** The rows that have a rating, with its sum and mean. */
export function ratingOf(rows) {
  const rated = data.rating ? rows.filter((row) => data.rating.codes[row] >= 0) : [];
  const sum = rated.reduce((total, row) => total + valueAt(data.rating, row), 0);
  return rated.length ? { rows: rated, sum, mean: sum / rated.length } : null;
}

/** How some reviews' mean rating differs from the others', and how far it moves the overall one. */
export function ratingEffect(own, overall) {
  const others = overall.rows.length - own.rows.length;
  if (!others) return null;
  const elsewhere = (overall.sum - own.sum) / others;
  return { gap: own.mean - elsewhere, pull: overall.mean - elsewhere };
}

/** How surely the second rate is above the first: the signed root of the G statistic, a z score. */
function contrast(count, total, otherCount, otherTotal) {
  const fit = (k, n) => (k && k < n ? k * Math.log(k / n) + (n - k) * Math.log(1 - k / n) : 0);
  const gain =
    fit(count, total) + fit(otherCount, otherTotal) - fit(count + otherCount, total + otherTotal);
  return Math.sign(otherCount * total - count * otherTotal) * Math.sqrt(2 * Math.max(gain, 0));
}

/** The groups large enough to judge, the one where some reviews are most common first. */
export function rankGroups(rows, view) {
  if (!data.group) return [];
  const compare = (own, group) => {
    const base = view.byGroup[group];
    const others = view.rows.length - base.length;
    if (isSmall(base) || others < data.smallGroup) return [];
    const z = contrast(rows.length - own.length, others, own.length, base.length);
    const standsOut = z > data.groupZ && own.length >= data.fewestInGroup;
    return {
      group,
      name: data.group.values[group],
      rows: own,
      standsOut,
      ...rate(own.length, base.length),
    };
  };
  return partition(rows, data.group)
    .flatMap(compare)
    .sort((a, b) => b.share - a.share);
}

/** The group in which some reviews are more common than chance explains, if there is one. */
export const concentration = (rows, view) =>
  rankGroups(rows, view).find((group) => group.standsOut);

/**
 * Where a rate changes most clearly, given the rows that it counts and its `bases` in each period.
 * The trend is "rising", "falling", "steady", or "mix" if little of it shows within the groups.
 */
export function findChange(parts, bases) {
  const size = (periods) => periods.reduce((total, rows) => total + rows.length, 0);
  let best = { z: 0 };
  for (let start = 1; start < parts.length; start++) {
    const sides = [
      parts.slice(0, start),
      bases.slice(0, start),
      parts.slice(start),
      bases.slice(start),
    ];
    const sizes = sides.map(size);
    const z = Math.min(sizes[1], sizes[3]) < data.smallGroup ? 0 : contrast(...sizes);
    if (Math.abs(z) > Math.abs(best.z)) best = { z, start, sides };
  }
  if (Math.abs(best.z) < Z_CHANGE) return { trend: "steady" };
  const sides = best.sides.map((periods) => periods.flat());
  const trend = data.group && isOnlyMix(sides) ? "mix" : best.z > 0 ? "rising" : "falling";
  return { trend, start: best.start, sides };
}

function isOnlyMix(sides) {
  const parts = sides.map((rows) => partition(rows, data.group));
  const within = difference(data.group.values.map((_, group) => parts.map((part) => part[group])));
  const kept = within.change / difference([sides]).change;
  return kept < 0.5 || Math.abs(within.z) < Z_95;
}

/** The Mantel-Haenszel difference of two rates over strata, and its z score. */
function difference(strata) {
  let [weights, sum, variance] = [0, 0, 0];
  for (const stratum of strata) {
    const [before, beforeTotal, after, afterTotal] = stratum.map((rows) => rows.length);
    if (!beforeTotal || !afterTotal) continue;
    const weight = (beforeTotal * afterTotal) / (beforeTotal + afterTotal);
    const pooled = (before + after) / (beforeTotal + afterTotal);
    weights += weight;
    sum += weight * (after / afterTotal - before / beforeTotal);
    variance += weight * pooled * (1 - pooled);
  }
  return { change: weights ? sum / weights : 0, z: variance ? sum / Math.sqrt(variance) : 0 };
}

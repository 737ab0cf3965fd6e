// Cuts the reviews' dates into days, weeks, months, quarters or years.

import { data, partition, valueAt } from "./data.js";
import { DAY, dateFormat, fullDate, phrase } from "./wording.js";

const MOST_PERIODS = 26;
// With fewer reviews in a typical period, a chart shows little but its intervals.
const WELL_FILLED = 50;

const monthOf = (day) => {
  const date = new Date(day * DAY);
  return 12 * date.getUTCFullYear() + date.getUTCMonth();
};
const byMonths = (months, name) => ({
  number: (day) => Math.floor(monthOf(day) / months),
  name: (number) => name(Math.floor((number * months) / 12), (number * months) % 12),
});
const yearName = dateFormat({ year: "numeric" });
const monthName = dateFormat({ year: "numeric", month: "short" });

// Each unit numbers the period that a day is in, and names a number. Day -3 was a Monday.
const UNITS = {
  day: { number: (day) => day, name: fullDate },
  week: { number: (day) => Math.floor((day + 3) / 7), name: (week) => fullDate(7 * week - 3) },
  month: byMonths(1, (year, month) => monthName(Date.UTC(year, month) / DAY)),
  quarter: byMonths(3, (year, month) =>
    phrase("quarter", { year: `${year}`, number: `${month / 3 + 1}` }),
  ),
  year: byMonths(12, (year) => yearName(Date.UTC(year) / DAY)),
};

/**
 * The finest periods that most rows fill well, as a column for `partition`, with the rows of each
 * (`bases`). Null if there is only one.
 */
export function periodsOf(rows) {
  const byDay = partition(rows, data.day);
  const days = data.day.values.filter((_, code) => byDay[code].length);
  // One mistyped year must not decide the unit, so that goes by all but the outermost rows.
  const dated = byDay.flat();
  const [first, last] = [0.01, 0.99].map((share) =>
    valueAt(data.day, dated[Math.floor(share * dated.length)]),
  );
  let chosen = null;
  for (const [unit, { number, name }] of Object.entries(UNITS)) {
    const numbers = withGaps([...new Set(days.map(number))]);
    if (numbers.length < (chosen ? 3 : 2)) break;
    const isTooFine =
      number(last) - number(first) >= MOST_PERIODS || numbers.length > 2 * MOST_PERIODS;
    if (isTooFine && unit !== "year") continue;
    const codeOfDay = data.day.values.map((day) => numbers.indexOf(number(day)));
    const column = {
      values: numbers.map(name),
      codes: data.day.codes.map((code) => codeOfDay[code]),
    };
    const bases = partition(rows, column);
    chosen = { ...column, unit, bases };
    if (bases.filter((base) => base.length >= WELL_FILLED).length >= bases.length / 2) break;
  }
  return chosen;
}

/** Adds the empty periods between these, unless a stray date would make them very many. */
function withGaps(numbers) {
  const length = numbers.at(-1) - numbers[0] + 1;
  return length <= 2 * MOST_PERIODS ? Array.from({ length }, (_, at) => numbers[0] + at) : numbers;
}

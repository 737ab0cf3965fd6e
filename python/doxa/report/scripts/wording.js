// Sentences, numbers and dates in the report's language.

import { data } from "./data.js";
import { el } from "./dom.js";

/** A sentence as a list of strings and nodes. "one|many" is chosen by the value `plural`. */
export function say(key, values = {}) {
  const forms = data.wording[key].split("|");
  const form = values.plural === 1 ? forms[0] : forms.at(-1);
  return form.split(/([(（]?\{\w+\}[)）]?[.,:。，]?)/).map((part, at) => {
    if (at % 2 === 0) return part;
    const [before, name, after] = part.split(/[{}]/);
    // A line may break on either side of a button, which would strand its punctuation.
    return values[name].tagName === "BUTTON"
      ? el("span.unbroken", before, values[name], after)
      : [before, values[name], after];
  });
}

/** The same sentence as a plain string. */
export const phrase = (key, values) => el("span", say(key, values)).textContent;

const numbers = (options) => new Intl.NumberFormat(data.language, options).format;

export const whole = numbers({ maximumFractionDigits: 0 });
export const oneDecimal = numbers({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const twoDecimals = numbers({ minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** Whole percentages, but with a decimal where rounding would hide much. */
export function percent(share) {
  const isFine = share > 0 && share < 1 && (share < 0.0995 || share >= 0.995);
  if (isFine && share < 0.0005) return "<0.1%";
  return `${(isFine ? oneDecimal : whole)(100 * share)}%`;
}

export const reviewCount = (count) => phrase("reviews", { count: whole(count), plural: count });

export const DAY = 86_400_000;

export const dateFormat = (options) => {
  const { format } = new Intl.DateTimeFormat(data.language, { timeZone: "UTC", ...options });
  return (day) => format(day * DAY);
};

export const fullDate = dateFormat({ dateStyle: "medium" });

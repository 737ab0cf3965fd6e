// The words that carry opinion in these reviews.

import { data } from "../data.js";
import { el, term } from "../dom.js";
import { opener } from "../widgets.js";
import { say, whole } from "../wording.js";

export function lexiconSection(view) {
  const words = data.lexicon
    .map(({ word, label, facet }) => ({
      label,
      title: word,
      rows: view.rowsOf(facet),
      focus: [facet],
    }))
    .filter(({ rows }) => rows.length);
  const chip = (word) =>
    opener(".chip", word, {}, term(word.title), el("small", whole(word.rows.length)));
  const side = (kind, label) => {
    const own = words.filter((word) => word.label === label);
    return (
      own.length && el(`.${kind}`, el("h3", say(`${label}_words`)), el(".chips", own.map(chip)))
    );
  };
  return (
    words.length && [
      el("p.lead", say("lexicon_lead")),
      el(".columns", side("complaint", "neg"), side("praise", "pos")),
    ]
  );
}

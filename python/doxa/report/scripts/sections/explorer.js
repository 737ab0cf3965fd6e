// Every counted review, to search and read.

import { el } from "../dom.js";
import { reviewList } from "../list.js";
import { say } from "../wording.js";

const explorerQuery = { text: "", sentiment: "" };

export function explorerSection(view) {
  return [
    el("p.lead", say("explorer_lead")),
    reviewList(view.rows, { firstPage: 6, query: explorerQuery }),
  ];
}

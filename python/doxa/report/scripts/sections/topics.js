// Whole reviews by subject: the topics on a map, and the clusters in their tree.

import { data, held, partition } from "../data.js";
import { el, fill, term } from "../dom.js";
import { figure, opener, quote, sentimentBar, sentimentKey, shareFigure } from "../widgets.js";
import { phrase, reviewCount, say } from "../wording.js";

const TERMS_SHOWN = 10;
const SMALLEST_WITH_A_WORD = 0.12;
const relevance = { weight: data.relevance };

const numbered = (key, number, { name }, rows) => ({
  title: `${phrase(key, { number: `${number}` })}: ${name}`,
  rows,
});

function firstQuote(typical, view) {
  const row = typical.find((row) => view.has(row) && held.has(row));
  return row !== undefined && quote(row);
}

export function topicsSection(view) {
  if (!data.topics.length) return null;
  const topics = partition(view.rows, data.topic)
    .map((rows, number) => ({
      ...data.topics[number],
      number,
      selection: numbered("topic_number", number, data.topics[number], rows),
    }))
    .filter(({ selection }) => selection.rows.length)
    .sort((a, b) => b.selection.rows.length - a.selection.rows.length);
  if (!topics.length) return null;
  const cards = topics.map((topic) => topicCard(topic, view));
  const rank = () =>
    cards.forEach((card, at) => fill(card.querySelector(".terms"), relevantTerms(topics[at])));
  const slide = (event) => {
    relevance.weight = Number(event.target.value);
    rank();
  };
  rank();
  const slider = el("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.1,
    value: relevance.weight,
    oninput: slide,
    "aria-label": phrase("relevance"),
  });
  return [
    el("p.lead", say("topics_lead")),
    el(
      ".atlas",
      el(
        "aside",
        topicMap(topics),
        el("p.footnote", say("map_note")),
        sentimentKey(),
        el("label.slider", say("distinctive"), slider, say("frequent")),
      ),
      el("ol.subjects", cards),
    ),
  ];
}

function topicMap(topics) {
  const most = topics[0].selection.rows.length;
  const bubble = ({ number, terms, x, y, selection }) => {
    const size = data.bubbleSize * Math.sqrt(selection.rows.length / most);
    const attributes = { "data-topic": number, "--x": x, "--y": y, "--size": size };
    const word = size > SMALLEST_WITH_A_WORD && terms.length && term(terms[0]);
    return opener(".bubble", selection, attributes, `${number}`, " ", word);
  };
  return el(".map", topics.map(bubble));
}

function topicCard({ number, name, selection, typical }, view) {
  return el(
    "li",
    { "data-topic": number },
    el(
      "header",
      el("span.number", `${number}`),
      el("h4", term(name)),
      figure(selection, reviewCount(selection.rows.length)),
      sentimentBar(selection),
    ),
    el("p.terms"),
    firstQuote(typical, view),
  );
}

function relevantTerms({ ranked }) {
  const score = ([, logShare, logLift]) =>
    relevance.weight * logShare + (1 - relevance.weight) * logLift;
  return [...ranked]
    .sort((a, b) => score(b) - score(a))
    .slice(0, TERMS_SHOWN)
    .map(([word]) => [term(word), " "]);
}

export function clustersSection(view) {
  if (data.clusters.length < 2) return null;
  const members = partition(view.rows, data.cluster);
  const leaf = (number) => {
    const cluster = data.clusters[number];
    const selection = numbered("cluster_number", number, cluster, members[number]);
    const heading = el(
      "header",
      el("span.number", `${number}`),
      el("h4", term(cluster.name)),
      figure(selection),
      shareFigure(selection, view.rows.length),
      sentimentBar(selection),
    );
    return el(".leaf", { "data-cluster": number }, heading, firstQuote(cluster.typical, view));
  };
  // A branch is a cluster's number, or a pair of branches.
  const branch = (node) => {
    const rows = [node].flat(Infinity).flatMap((number) => members[number]);
    if (!rows.length) return null;
    if (!Array.isArray(node)) return leaf(node);
    const halves = node.map(branch).filter(Boolean);
    const joint = opener(
      ".joint",
      { title: phrase("branch"), rows: rows.sort((a, b) => a - b) },
      {},
    );
    return halves.length === 1
      ? halves[0]
      : el(
          ".branch",
          joint,
          halves.map((half) => el(".limb", half)),
        );
  };
  const tree = branch(data.tree);
  return tree && [el("p.lead", say("clusters_lead")), sentimentKey(), el(".tree", tree)];
}

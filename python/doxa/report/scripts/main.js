// Draws the sections in order, and again whenever a filter changes.

import { viewOf } from "./data.js";
import { el, fill } from "./dom.js";
import { filterForm, readFilters } from "./filters.js";
import { aspectsSection } from "./sections/aspects.js";
import { explorerSection } from "./sections/explorer.js";
import { groupsSection } from "./sections/groups.js";
import { lexiconSection } from "./sections/lexicon.js";
import { overviewSection } from "./sections/overview.js";
import { themesSection, topSection } from "./sections/themes.js";
import { clustersSection, topicsSection } from "./sections/topics.js";
import { trendsSection } from "./sections/trends.js";
import { trustSection } from "./sections/trust.js";
import { reviewCount, say } from "./wording.js";

// Each takes the view, and returns nothing if it has no data.
const SECTIONS = {
  overview: overviewSection,
  top: topSection,
  themes: themesSection,
  aspects: aspectsSection,
  groups: groupsSection,
  trends: trendsSection,
  topics: topicsSection,
  clusters: clustersSection,
  lexicon: lexiconSection,
  explorer: explorerSection,
  trust: trustSection,
};

const form = filterForm();

function draw() {
  const { passes, description } = readFilters(form);
  const view = viewOf(passes);
  const drawn = Object.entries(SECTIONS)
    .map(([id, section]) => ({
      id,
      content: (view.rows.length || id === "overview") && section(view),
    }))
    .filter(({ content }) => content);
  const clear = () => {
    form.reset();
    draw();
  };
  fill(
    document.getElementById("filtered"),
    description && [
      el("span", say("filtered", { filters: description, count: reviewCount(view.rows.length) })),
      el("button.link", { onclick: clear }, say("clear")),
    ],
  );
  fill(
    document.querySelector("nav"),
    drawn.map(({ id }) => el("a", { href: `#${id}` }, say(`nav_${id}`))),
  );
  fill(
    document.querySelector("main"),
    drawn.map(({ id, content }) => el("section", { id }, el("h2", say(id)), content)),
  );
}

// Paper has no buttons, so every table prints whole.
addEventListener("beforeprint", () =>
  document.querySelectorAll(".scroller + .more").forEach((more) => more.click()),
);
form.addEventListener("change", draw);
document.getElementById("toolbar").append(form);
draw();

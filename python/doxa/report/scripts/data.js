// The analysis, unpacked from the page. Every count in the report is the length of a list of rows.

export const data = JSON.parse(document.getElementById("data").textContent);

/** A set of reviews that have something in common, and where in each held text it shows. */
export const facets = data.facets.map((gaps) => {
  let row = 0;
  return { rows: gaps.map((gap) => (row += gap)), passages: new Map() };
});

/** The reviews whose text this file holds, by row. */
export const held = new Map();

for (const [row, language, text, marks] of data.reviews) {
  held.set(row, { language, text });
  for (let at = 0; at < marks.length; at += 4) {
    const [facet, start, end, typicality] = marks.slice(at, at + 4);
    const { passages } = facets[facet];
    if (!passages.has(row)) passages.set(row, []);
    passages.get(row).push({ start, end, typicality });
  }
}

/** A column's value in a row, or undefined. */
export const valueAt = (column, row) => column?.values[column.codes[row]];

/** The rows with each of a column's values, in the order of those values. */
export function partition(rows, column) {
  const parts = column.values.map(() => []);
  for (const row of rows) parts[column.codes[row]]?.push(row);
  return parts;
}

/** The rows that pass the reader's filters: `all` of them, and the `rows` that totals count. */
export function viewOf(passes) {
  const all = [];
  const isCounted = new Uint8Array(data.size);
  for (let row = 0; row < data.size; row++) {
    if (!passes(row)) continue;
    all.push(row);
    isCounted[row] = data.countedStatuses.includes(valueAt(data.status, row));
  }
  const has = (row) => isCounted[row];
  const rows = all.filter(has);
  return {
    all,
    rows,
    has,
    rowsOf: (facet) => facets[facet].rows.filter(has),
    byGroup: data.group && partition(rows, data.group),
  };
}

/** The pinned themes of one kind, then the others that the view's reviews raise, largest first. */
export function themesIn(view, kind) {
  return data.themes
    .filter((theme) => theme.kind === kind)
    .map((theme) => ({ ...theme, rows: view.rowsOf(theme.facet) }))
    .filter((theme) => theme.pinned || theme.rows.length)
    .sort((a, b) => b.pinned - a.pinned || b.rows.length - a.rows.length);
}

/** The same by size alone, so that pinning cannot change what is called the biggest. */
export const largestThemes = (view, kind) =>
  themesIn(view, kind)
    .filter((theme) => theme.rows.length)
    .sort((a, b) => b.rows.length - a.rows.length);

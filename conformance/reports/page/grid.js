// The grid of API by dtype and by aspect. A cell counts the selected cases of its worst outcome, and lists those.

const DTYPE_ORDER = ["bool", "uint", "int", "float8", "bfloat", "float", "complex"];

function dtypeRank(dtype) {
  const family = DTYPE_ORDER.findIndex((prefix) => dtype.startsWith(prefix));
  return family < 0 ? Infinity : family * 1000 + Number(dtype.match(/\d+/)?.[0] ?? 0);
}

const dtypes = [...new Set(profiles.map((profile) => profile.dtype))];
dtypes.sort((a, b) => dtypeRank(a) - dtypeRank(b));
const aspects = inKnownOrder(profiles.flatMap((profile) => profile.aspects), data.aspects);

const ALL = { label: "all" };
const dtypeColumns = new Map(dtypes.map((dtype) => [dtype, { label: dtype, dtype }]));
const aspectColumns = new Map(aspects.map((aspect) => [aspect, { label: aspect, aspect }]));
for (const profile of profiles) {
  profile.columns = [ALL, dtypeColumns.get(profile.dtype), ...profile.aspects.map((aspect) => aspectColumns.get(aspect))];
}

// For each API: by column, a count for each outcome. The API with the worst outcomes comes first.
function gridRows(tallies) {
  const rows = new Map();
  for (const { api, profile, count } of tallies) {
    if (!rows.has(api)) rows.set(api, { api, cells: new Map() });
    const { cells } = rows.get(api);
    for (const column of profile.columns) {
      if (!cells.has(column)) cells.set(column, OUTCOMES.map(() => 0));
      cells.get(column)[profile.outcome.rank] += count;
    }
  }
  const worstFirst = (a, b) => {
    const [ofA, ofB] = [a.cells.get(ALL), b.cells.get(ALL)];
    const decides = OUTCOMES.find(({ rank, tone }) => !["good", "none"].includes(tone) && ofA[rank] !== ofB[rank]);
    return decides ? ofB[decides.rank] - ofA[decides.rank] : byName(a.api, b.api);
  };
  return [...rows.values()].sort(worstFirst);
}

// The filters that narrow the selection to one column.
function choiceOf({ dtype, aspect }) {
  if (dtype) return { dtype };
  if (aspect) return { aspect: [...new Set([...itemsOf("aspect"), aspect])].join(",") };
  return {};
}

// Choosing what is already chosen undoes it.
function gridButton(label, key, choice, attributes = {}) {
  const names = Object.keys(choice);
  const chosen = names.every((name) => state[name] === choice[name]);
  const choose = () => applyFilters(chosen ? emptied(names) : choice, { scrollTo: "coverage" });
  return button(label, choose, { tabindex: -1, "aria-pressed": chosen, "data-key": `grid:${key}`, ...attributes });
}

function gridCell({ api, cells }, column) {
  const cell = el("td", column.divide ? { class: "divide" } : {});
  const counts = cells.get(column);
  if (!counts) return cell;
  const present = OUTCOMES.filter(({ rank }) => counts[rank]);
  const [worst] = present;
  const parts = present.map(({ rank, label }) => `${number(counts[rank])} ${label}`);
  const title = visible(`${api}, ${column.label}: ${parts.join(", ")}`);
  const label = `${worst.sign} ${number(counts[worst.rank])}`;
  const choice = { api, ...choiceOf(column), outcome: worst.key };
  return fill(cell, gridButton(label, `${api}:${column.label}`, choice, { class: worst.tone, title, "aria-label": title }));
}

function gridRow(row, columns) {
  const total = row.cells.get(ALL).reduce((sum, count) => sum + count);
  const name = gridButton([row.api, " ", el("small", {}, counted(total, "case"))], row.api, { api: row.api });
  return el("tr", {}, el("th", { scope: "row" }, name), columns.map((column) => gridCell(row, column)));
}

function gridHeading(column) {
  const label = wrappable(column.label);
  const content = column === ALL ? label : gridButton(label, `:${column.label}`, choiceOf(column));
  return el("th", { scope: "col", class: column.divide ? "divide" : "" }, content);
}

// The grid is one stop of the Tab key, and the arrows move within it.
function moveInGrid(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  let cell = event.target.parentElement;
  do {
    cell = event.currentTarget.rows[cell.parentElement.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]];
  } while (cell && !cell.querySelector("button"));
  cell?.querySelector("button").focus();
}

function holdTabStop(event) {
  event.currentTarget.querySelector('[tabindex="0"]').tabIndex = -1;
  event.target.tabIndex = 0;
}

const wrappable = (label) =>
  label.startsWith("complex") ? ["complex", el("wbr"), label.slice("complex".length)] : label.replace("-", "\u2011");

function drawGrid(tallies) {
  const rows = gridRows(tallies);
  if (!rows.length) return fill(byId("grid"), el("p", { class: "soft" }, "No API matches."));
  const columns = [ALL];
  for (const kind of [dtypeColumns, aspectColumns]) {
    const used = [...kind.values()].filter((column) => rows.some((row) => row.cells.has(column)));
    used.forEach((column, index) => (column.divide = index === 0));
    columns.push(...used);
  }
  const body = el("tbody");
  const more = paged(body, rows, (row) => gridRow(row, columns), 20, "API");
  const head = el("thead", {}, el("tr", {}, el("td"), columns.map(gridHeading)));
  const table = el("table", { class: "grid", keydown: moveInGrid, focusin: holdTabStop }, head, body);
  table.querySelector("button").tabIndex = 0;
  const keys = OUTCOMES.filter((outcome) => outcome.count).map(({ tone, sign, label }) =>
    el("span", { class: `badge ${tone}` }, `${sign} ${label}`),
  );
  const legend = el("p", { class: "legend" }, keys, "A cell counts its cases with the worst outcome.");
  return fill(byId("grid"), legend, el("div", { class: "scroll" }, table), more);
}

// The grid of API by dtype and by aspect. It counts every case of the run, listed or not.

const DTYPE_ORDER = ["bool", "uint", "int", "float8", "bfloat", "float", "complex"];

function dtypeRank(dtype) {
  const family = DTYPE_ORDER.findIndex((prefix) => dtype.startsWith(prefix));
  return family < 0 ? Infinity : family * 1000 + Number(dtype.match(/\d+/)?.[0] ?? 0);
}

const dtypes = [...new Set(profiles.map((profile) => profile.dtype || NO_DTYPE))];
dtypes.sort((a, b) => dtypeRank(a) - dtypeRank(b));
const aspects = data.aspects.filter((aspect) => profiles.some((profile) => profile.aspects.includes(aspect)));

const COLUMNS = [
  { label: "all", dtype: "", aspect: "" },
  ...dtypes.map((dtype, index) => ({ label: dtype, dtype, aspect: "", divide: index === 0 })),
  ...aspects.map((aspect, index) => ({ label: aspect, dtype: "", aspect, divide: index === 0 })),
];

function statusCounts(api, { dtype, aspect }) {
  const counts = STATUSES.map(() => 0);
  eachTally(api.tallies, (profile, count) => {
    if ((!dtype || (profile.dtype || NO_DTYPE) === dtype) && (!aspect || profile.aspects.includes(aspect))) {
      counts[profile.status] += count;
    }
  });
  return counts;
}

for (const api of apis) api.totals = statusCounts(api, COLUMNS[0]);
const worstFirst = (a, b) =>
  b.totals[0] - a.totals[0] || b.totals[1] - a.totals[1] || b.totals[2] - a.totals[2] || (a.name < b.name ? -1 : 1);
apis.sort(worstFirst);

// Choosing what is already chosen undoes it.
function gridButton(label, choice, attributes = {}) {
  const chosen = Object.entries(choice).every(([key, value]) => state[key] === value) && Object.values(choice).some(Boolean);
  const place = JSON.stringify(choice);
  const choose = ({ target }) => {
    const scrolled = target.closest(".scroll").scrollLeft;
    applyFilters({ ...(chosen ? { api: "", dtype: "", aspect: "" } : choice), group: "", open: "" }, "explorer");
    const again = [...byId("grid").querySelectorAll("button")].find((node) => node.dataset.place === place);
    again?.focus({ preventScroll: true });
    again?.closest(".scroll").scrollTo({ left: scrolled });
  };
  return button(label, choose, { tabindex: -1, "aria-pressed": chosen, "data-place": place, ...attributes });
}

function gridCell(api, column) {
  const counts = statusCounts(api, column);
  const worst = counts.findIndex(Boolean);
  const cell = el("td", column.divide ? { class: "divide" } : {});
  if (worst < 0) return cell;
  const total = counts.reduce((sum, count) => sum + count);
  const { sign, tone } = STATUSES[worst];
  const parts = counts.flatMap((count, status) => (count ? `${number(count)} ${STATUSES[status].label}` : []));
  const title = visible(`${api.name}, ${column.label}: ${parts.join(", ")}`);
  const outOf = column === COLUMNS[0] && total > counts[worst] ? ` of ${number(total)}` : "";
  const label = `${sign} ${number(counts[worst])}${outOf}`;
  const choice = { api: api.name, dtype: column.dtype, aspect: column.aspect };
  return fill(cell, gridButton(label, choice, { class: tone, title, "aria-label": title }));
}

function gridRow(api, columns) {
  const name = gridButton(api.name || "unreadable lines", { api: api.name });
  return el("tr", {}, el("th", { scope: "row" }, name), columns.map((column) => gridCell(api, column)));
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

function drawGrid(results) {
  const withMatch = new Set(results.map((result) => result.api));
  const rows = apis.filter((api) =>
    state.q.trim() || state.group
      ? withMatch.has(api.name)
      : (!state.api || api.name === state.api) && countMatching(api.tallies) > 0,
  );
  if (!rows.length) return fill(byId("grid"), el("p", { class: "soft" }, "No API matches."));
  const columns = COLUMNS.filter((column) => rows.some((api) => statusCounts(api, column).some(Boolean)));
  const heads = columns.map(({ label, dtype, aspect, divide }) =>
    el("th", { scope: "col", class: divide ? "divide" : "" }, gridButton(wrappable(label), { dtype, aspect })),
  );
  const body = el("tbody");
  const more = paged(body, rows, (api) => gridRow(api, columns), 20, "API");
  const head = el("thead", {}, el("tr", {}, el("td"), heads));
  const table = el("table", { class: "grid", keydown: moveInGrid, focusin: holdTabStop }, head, body);
  table.querySelector("button").tabIndex = 0;
  const keys = STATUSES.filter((status) => data.hasBaseline || hasTolerated || status.tone !== "known").map(({ tone, sign, label }) =>
    el("span", { class: `badge ${tone}` }, `${sign} ${label}`),
  );
  const legend = el("p", { class: "legend" }, keys, "A cell counts its cases with the worst outcome.");
  return fill(byId("grid"), legend, el("div", { class: "scroll" }, table), more);
}

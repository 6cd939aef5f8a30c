// Wires the controls to the filters, and draws what they select.

const form = byId("filters");

function fillChoices() {
  const present = (show) => profiles.some((profile) => isShown(profile, show));
  const broad = [
    ["failing", "Any failure"],
    ...(data.hasBaseline ? [["new", "New against the baseline"], ["known", "Known failures"], ["fixed", "Fixed"]] : []),
    ...(hasTolerated ? [["tolerated", "Milder than --fail-on"]] : []),
    ["unjudged", "Not judged"],
  ];
  const same = (values) => values.filter(Boolean).map((value) => [value, value]);
  const choices = {
    show: [["", "All verdicts"], ...broad, ...same(verdictOrder.filter(present))],
    api: [["", "All APIs"], ...same(apis.map((api) => api.name).sort())],
    dtype: [["", "All dtypes"], ...same(dtypes)],
    aspect: [["", "All aspects"], ...same(aspects)],
  };
  for (const [name, options] of Object.entries(choices)) {
    fill(form.elements[name], options.map(([value, label]) => el("option", { value }, label)));
  }
}

function drawControls() {
  for (const name of ["q", "show", "api", "dtype", "aspect"]) {
    const control = form.elements[name];
    // A link may ask for something that this run lacks; the control must still show it.
    if (control.options && ![...control.options].some((option) => option.value === state[name])) {
      control.append(el("option", { value: state[name] }, state[name]));
    }
    if (control.value !== state[name]) control.value = state[name];
    control.classList.toggle("active", state[name] !== "");
  }
  const attributes = { class: "active", "aria-label": "Remove the filter on one group" };
  fill(byId("chips"), state.group && button("One group ✕", () => applyFilters({ group: "" }), attributes));
  byId("chips").hidden = !state.group;
  byId("clear").disabled = !FILTERS.some((key) => state[key]);
}

function drawList(id, items, draw, first, noun, openAt, whenEmpty) {
  const list = el("div");
  // The entry that a link names is drawn even when it is far down the list.
  const ordered = openAt < first ? items : [items[openAt], ...items.filter((_, index) => index !== openAt)];
  fill(byId(id), list, paged(list, ordered, draw, first, noun), !items.length && el("p", { class: "soft" }, whenEmpty));
}

function draw() {
  markProfiles();
  const results = selectResults();
  const groups = selectGroups(results);
  const inRun = countInRun() ?? 0;
  const openGroup = groups.findIndex((group) => `group:${group.id}` === state.open);
  const openCase = results.findIndex((result) => result.id === state.open);
  drawControls();
  const share = groups.length < data.groups.length ? `${number(groups.length)} of ` : "";
  fill(byId("groups-count"), data.groups.length && `${share}${number(data.groups.length)}, worst first`);
  drawList("groups", groups, groupEntry, 10, "group", openGroup, data.groups.length ? "No group matches." : "No case failed.");
  drawGrid(results);
  const partial = state.q.trim() && byId("left-out") ? " among those listed" : "";
  fill(
    byId("cases-count"),
    inRun > results.length
      ? `${number(results.length)} listed of ${number(inRun)}; the rest are in results.jsonl`
      : counted(results.length, "case") + partial,
  );
  drawList("cases", results, caseEntry, 30, "case", openCase, "No listed case matches.");
}

function applyFilters(changes, scrollTo = "", options = {}) {
  storeState(changes, options);
  draw();
  const target = byId(scrollTo || "explorer");
  if (scrollTo || target.getBoundingClientRect().top < 0) target.scrollIntoView();
}

function followUrl() {
  readState();
  draw();
  const filtered = FILTERS.some((key) => state[key]);
  (document.querySelector(".entry[open]") ?? (filtered ? byId("explorer") : null))?.scrollIntoView();
}

function setUpTheme() {
  const toggle = byId("theme");
  let dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const label = () => fill(toggle, dark ? "Light theme" : "Dark theme");
  toggle.addEventListener("click", () => {
    dark = !dark;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    label();
  });
  label().hidden = false;
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  // One search is one step of the history, however many keys it takes.
  applyFilters({ [target.name]: target.value, open: "" }, "", { replace: target.name === "q" && state.q !== "" });
});
byId("clear").addEventListener("click", () => {
  applyFilters(cleared());
  form.elements.show.focus({ preventScroll: true });
});
for (const link of document.querySelectorAll("[data-jump]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    applyFilters({ ...cleared(), ...Object.fromEntries(new URLSearchParams(link.hash.slice(1))) }, "explorer");
    form.elements.show.focus({ preventScroll: true });
  });
}
addEventListener("popstate", followUrl);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  form.elements.q.focus();
});

byId("replay").after(copyButton(byId("replay").textContent, "the command", byId("replay")));
setUpTheme();
fillChoices();
byId("explorer").hidden = false;
followUrl();

// What the reader has chosen, for both pages. The filters and the open entries live in the URL's fragment,
// the focus in the history's entry, and the theme in the browser's storage.

const form = byId("filters");
const state = {};
const view = { filters: [], draw: null };
let openKeys = new Set();

const emptied = (names) => Object.fromEntries(names.map((name) => [name, ""]));
const itemsOf = (name) => state[name].split(",").filter(Boolean);
const isFiltered = () => view.filters.some((name) => state[name]);
const searchWords = () => state.q.toLowerCase().split(/\s+/).filter(Boolean);
const byName = (a, b) => (a < b ? -1 : Number(a > b));

function readState() {
  const stored = new URLSearchParams(location.hash.slice(1));
  for (const name of view.filters) state[name] = stored.get(name) ?? "";
  openKeys = new Set(stored.getAll("open"));
}

// Entries are drawn anew when a filter changes, so the focus is remembered by a key and not by its node.
function focusKey() {
  const node = document.activeElement;
  return node.dataset.key ?? node.id;
}

function restoreFocus(key) {
  if (!key) return false;
  const node = byId(key) ?? document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  node?.focus({ preventScroll: true });
  return node === document.activeElement;
}

function storeState({ replace = false, focus = focusKey() } = {}) {
  const fragment = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  for (const key of openKeys) fragment.append("open", key);
  const url = `${location.href.split("#")[0]}#${fragment}`;
  if (replace) history.replaceState({ focus }, "", url);
  else history.pushState({ focus }, "", url);
}

// Opens a <details> if the URL names it, and keeps the URL up to date.
function keepInUrl(node, key) {
  node.open = openKeys.has(key);
  node.firstElementChild.dataset.key = key;
  node.addEventListener("toggle", () => {
    if (!node.isConnected || node.open === openKeys.has(key)) return;
    if (node.open) openKeys.add(key);
    else openKeys.delete(key);
    storeState({ replace: true });
  });
}

function redraw() {
  for (const control of form.querySelectorAll("[name]")) {
    const value = state[control.name];
    // A link may ask for something that this page lacks; the control must still show it.
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.append(el("option", { value }, value));
    }
    if (control.value !== value) control.value = value;
    control.classList.toggle("active", value !== "");
  }
  for (const tile of document.querySelectorAll(".tile")) {
    tile.setAttribute("aria-current", tile.hash === `#show=${state.show}`);
  }
  byId("clear").disabled = !isFiltered();
  view.draw();
}

// `scrollTo` and `focus` are ids. The focus otherwise stays, or goes to the filters if its node is gone.
function applyFilters(changes, { replace = false, scrollTo = "", focus = "" } = {}) {
  const focused = focusKey();
  if (!replace) storeState({ replace: true }); // so that Back returns to this focus
  Object.assign(state, changes);
  storeState({ replace, focus: focus || focused });
  redraw();
  if (!restoreFocus(focus || focused)) form.elements.show.focus({ preventScroll: true });
  if (scrollTo || focus) byId(scrollTo || focus).scrollIntoView();
  else if (byId("explorer").getBoundingClientRect().top < 0) byId("explorer").scrollIntoView();
}

function followUrl() {
  readState();
  redraw();
  const opened = document.querySelector(".entry[open]:not([hidden])");
  if (opened) opened.scrollIntoView();
  else if (isFiltered()) byId("explorer").scrollIntoView();
  if (restoreFocus(history.state?.focus)) document.activeElement.scrollIntoView({ block: "nearest" });
}

// `choices` are pairs of a value and its label. A filter with nothing to choose is hidden.
function offer(name, everything, choices) {
  const options = [["", everything], ...choices].map(([value, label]) => el("option", { value }, label));
  fill(form.elements[name], options).hidden = !choices.length && name !== "show";
}

const plainChoices = (values) => values.filter(Boolean).map((value) => [value, value]);

// A browser may forbid storage, as for a page in a CI server's sandbox. The theme then lasts until a reload.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function setUpTheme() {
  const root = document.documentElement;
  const isDark = () => (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const label = () => fill(byId("theme"), isDark() ? "Light theme" : "Dark theme");
  const stored = withStorage((storage) => storage.getItem("conformance-theme"));
  if (stored) root.dataset.theme = stored;
  byId("theme").addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem("conformance-theme", root.dataset.theme));
    label();
  });
  label().hidden = false;
}

// `filters` are the names in the URL. `draw` shows what `state` selects.
function startView(filters, draw) {
  Object.assign(view, { filters, draw });
  for (const control of form.querySelectorAll("[name]")) control.dataset.key = `filter:${control.name}`;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    // One search is one step of the history, however many keys it takes.
    applyFilters({ [target.name]: target.value }, { replace: target.name === "q" && state.q !== "" });
  });
  byId("clear").addEventListener("click", () => applyFilters(emptied(filters)));
  for (const link of document.querySelectorAll("[data-jump]")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const asked = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
      applyFilters({ ...emptied(filters), ...asked }, { scrollTo: "explorer" });
    });
  }
  addEventListener("popstate", followUrl);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    form.elements.q.focus();
  });
  history.scrollRestoration = "manual";
  setUpTheme();
  form.hidden = byId("explorer").hidden = false;
  followUrl();
}

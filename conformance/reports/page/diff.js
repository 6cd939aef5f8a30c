// Filters the changes of diff.html. They are in the page's markup, so that it can be read without this script.

const all = (parent, selector) => [...parent.querySelectorAll(selector)];

function changeOf(node) {
  const heading = [node.dataset.cause, ...all(node, ".heading > :not(.size, b)").map((part) => part.textContent)].join(" ");
  const cases = all(node, "li[data-api]").map((item) => ({
    node: item,
    api: item.dataset.api,
    text: `${heading} ${item.dataset.api} ${item.textContent}`.toLowerCase(),
  }));
  const apis = all(node, ".apis a").map((link) => link.textContent);
  return { node, cases, apis, heading, count: Number(node.dataset.count) };
}

const parts = all(document, "section[data-show]").map((node) => ({ node, changes: all(node, ".entry").map(changeOf) }));
const changes = parts.flatMap((part) => part.changes);

// How many of a change's cases match. `isExact` is false where some that the page leaves out may match too.
function filterChange({ node, cases, apis, heading, count }) {
  const words = searchWords();
  const has = (text) => words.every((word) => text.includes(word));
  const fits = (!state.severity || node.dataset.severity === state.severity);
  const matchingApis = apis.filter((api) => (!state.api || api === state.api) && has(`${api} ${heading}`.toLowerCase()));
  const allMatch = fits && matchingApis.length === apis.length;
  for (const each of cases) each.node.hidden = !(fits && (!state.api || each.api === state.api) && has(each.text));
  const listed = cases.filter((each) => !each.node.hidden).length;
  const matching = allMatch ? count : listed;
  const isExact = allMatch || cases.length === count;
  // An API may be in a change and have none of its listed cases.
  node.hidden = !matching && !(fits && matchingApis.length && !isExact);
  node.open = openKeys.has(node.dataset.open);
  const share = matching < count ? `${isExact ? "" : "at least "}${number(matching)} of ` : "";
  fill(node.querySelector(".size"), share + counted(count, "case"));
  const first = cases.find((each) => !each.node.hidden) ?? cases[0];
  fill(node.querySelector("code.brief"), first.node.querySelector("code").textContent);
  fill(node.querySelector("span.brief"), first.node.querySelector(".message").textContent);
  return { matching, isExact: isExact || node.hidden };
}

function drawDiff() {
  const narrowed = Boolean(searchWords().length || state.api || state.severity);
  for (const { node, changes } of parts) {
    const found = changes.map(filterChange);
    const total = counted(Number(node.dataset.count), "case");
    const matching = found.reduce((sum, each) => sum + each.matching, 0);
    const atLeast = found.every((each) => each.isExact) ? "" : "at least ";
    fill(node.querySelector("h2 small"), narrowed ? `${atLeast}${number(matching)} of ${total}` : total);
    node.hidden = (state.show && state.show !== node.dataset.show) || changes.every((change) => change.node.hidden);
  }
  byId("no-match").hidden = !isFiltered() || parts.some((part) => !part.node.hidden);
}

const distinct = (values) => [...new Set(values)].sort();
offer("show", "All changes", parts.map(({ node }) => [node.dataset.show, node.dataset.title]));
offer("severity", "All severities", plainChoices(distinct(changes.map(({ node }) => node.dataset.severity))));
offer("api", "All APIs", plainChoices(distinct(changes.flatMap((change) => change.apis))));
for (const { node } of changes) keepInUrl(node, node.dataset.open);
startView(["q", "show", "severity", "api"], drawDiff);

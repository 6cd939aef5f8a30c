// A group of failures or one case, closed and opened.

// Two builds of one framework have the same name.
const TARGET = `${data.target || "target"} (target)`;
const ORACLE = `${data.oracle || "oracle"} (oracle)`;

const messageOf = (result) => result.reason || result.findings[0]?.message || result.error?.message;

const ownName = (result) => ![result.api, result.call].includes(result.name) && result.name;

function outcomeBadge({ verdict, severity }, kinds, phase, status) {
  const details = phase && phase !== "forward" ? [...kinds, phase] : kinds;
  const label = `${[status.sign, severity, verdict].filter(Boolean).join(" ")}${details.length ? ` (${details.join(", ")})` : ""}`;
  return el("span", { class: `badge ${status.tone}`, title: data.meanings[verdict] ?? "" }, label);
}

function refLink(ref) {
  return /^https?:\/\/[^\s\p{C}]+$/u.test(ref) ? el("a", { href: ref, rel: "noreferrer noopener" }, ref) : ref;
}

function facts(pairs) {
  const rows = pairs.filter(([, value]) => value).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
  return el("dl", { class: "facts" }, rows);
}

const pins = (fields) => fields && Object.entries(fields).map((pair) => pair.join(" ")).join(", ");

function origin(result) {
  return facts([
    ["Source", result.source && el("code", {}, result.source)],
    ["Name", ownName(result)],
    ["Id", el("code", {}, result.id)],
    ["Tags", result.tags.join(", ")],
    ["Reference", result.ref && refLink(result.ref)],
    ["Baseline says", result.known_because],
  ]);
}

function worstElements({ worst, distances = {} }) {
  const columns = [
    ["Index", (element) => `[${element.index.join(", ")}]`],
    [TARGET, (element) => element.actual, distances.target],
    [ORACLE, (element) => element.expected, distances.oracle],
    ["NumPy", (element) => element.numpy, distances.numpy],
    ["Oracle in float64", (element) => element.truth],
    ["Allowed error", (element) => element.allowed],
  ].filter(([, read, distance]) => distance || worst.some(read));
  const row = (element) =>
    el("tr", {}, columns.map(([name, read]) => el("td", name === TARGET ? { class: "wrong" } : {}, read(element))));
  const farthest =
    columns.some(([, , distance]) => distance) &&
    el(
      "tr",
      {},
      el("th", { scope: "row", title: "The largest distance from the oracle in float64" }, "Largest error"),
      columns.slice(1).map(([, , distance]) => el("td", {}, distance)),
    );
  const head = el("tr", {}, columns.map(([name]) => el("th", { scope: "col" }, name)));
  const table = el("table", { class: "plain numbers", "aria-label": "Worst elements" }, head, worst.map(row), farthest);
  return el("div", { class: "scroll" }, table);
}

function findingView(finding) {
  const where = [finding.subject, finding.phase, finding.severity].filter(Boolean).join(", ");
  return [
    el("h3", {}, `${finding.kind === "mutation" ? "Changed input" : `Wrong ${finding.kind}`} (${where})`),
    el("p", {}, finding.message.replace(`${finding.subject}: `, "")),
    el(
      "div",
      { class: "evidence" },
      finding.worst?.length && worstElements(finding),
      finding.map?.cells.length > 1 && errorMap(finding),
    ),
  ];
}

function errorView({ type, message, phase, site, inside, traceback }) {
  return [
    snippet(`${type} (${phase})`, message || type, "the error"),
    facts([
      ["Failed at", site && el("code", {}, site)],
      ["Inside", inside],
    ]),
    traceback && snippet("Traceback", traceback, "the traceback"),
  ];
}

const coverage = (compared = {}) =>
  Object.entries(compared)
    .map(([phase, [judged, size]]) => `${phase} ${number(judged)} of ${number(size)} elements`)
    .join(", ");

function evidence(result, title) {
  const explained = result.findings.length || result.error;
  return [
    snippet(title, result.call, "the call"),
    facts([
      ["Verdict", `${result.verdict}: ${data.meanings[result.verdict] ?? ""}`],
      ["Why", (!explained || !data.failing.includes(result.verdict) || result.verdict === "flaky") && result.reason],
      ["Severity", result.severity],
      ["Compared", coverage(result.compared)],
      ["Second opinion", result.second_opinion],
      ["Caused by", result.culprit && el("code", {}, result.culprit)],
      ["Expects", pins(result.expect)],
      ["Tolerance", pins(result.tolerance)],
      ["Notes", result.notes?.join("; ")],
    ]),
    result.findings.map(findingView),
    result.error && errorView(result.error),
  ];
}

function scriptView(path, title) {
  if (Object.hasOwn(data.scripts, path)) return snippet(`${title}: ${path}`, data.scripts[path], "the script", "script");
  return el("p", {}, `${title}: `, el("code", {}, path), ", in the run's folder. This page leaves it out.");
}

const reproHint = (result) =>
  result.verdict !== "invalid" &&
  el("p", { class: "soft" }, "For a script of this very case: ", el("code", {}, `conformance repro DIR ${result.id}`));

// An entry that is open is named in the URL, so that a link can point to it.
function entry(key, status, summary, build) {
  const node = lazyDetails({ class: `entry ${status.tone}` }, summary, build);
  node.open = state.open === key;
  node.addEventListener("toggle", () => {
    if (node.isConnected && node.open !== (state.open === key)) storeState({ open: node.open ? key : "" }, { replace: true });
  });
  return node;
}

function groupEntry(group) {
  const status = STATUSES[group.new ? 0 : 1];
  const { example, shrunk } = group;
  const shown = shrunk ?? example;
  let standing = group.tolerated ? "tolerated" : "known";
  if (group.new) standing = group.new < group.count ? `${number(group.new)} new` : "new";
  const matching = countMatching(group.tallies);
  const size = (matching < group.count ? `${number(matching)} of ` : "") + counted(group.count, "case");
  const summary = [
    el(
      "span",
      { class: "heading" },
      el("b", {}, group.api || "unreadable lines"),
      outcomeBadge(group, group.kinds, group.phase, status),
      group.needs && el("span", {}, group.needs),
      el("span", { class: "size" }, size, (data.hasBaseline || hasTolerated) && [", ", el("b", {}, standing)]),
    ),
    el("code", { class: "brief" }, shown.call),
    el("span", { class: "brief soft" }, messageOf(shown)),
  ];
  const differs = shrunk && shrunk.id !== example.id;
  return entry(`group:${group.id}`, status, summary, () => [
    origin({ ...example, known_because: example.known_because || group.knownBecause }),
    evidence(shown, differs ? "Smallest call found that fails this way" : "Call"),
    differs && lazyDetails({ class: "original" }, "The case as it ran, before shrinking", () => evidence(example, "Call")),
    group.repro ? scriptView(group.repro, "Script") : reproHint(example),
    button(`List ${group.count === 1 ? "its case" : `its ${number(group.count)} cases`}`, () =>
      applyFilters({ ...cleared(), group: group.id }, "explorer"),
    ),
  ]);
}

function caseEntry(result) {
  const status = STATUSES[statusOf(result)];
  const kinds = [...new Set(result.findings.map((finding) => finding.kind))].sort();
  const phase = data.failing.includes(result.verdict) && (result.error ?? result.findings[0])?.phase;
  const summary = [
    el(
      "span",
      { class: "heading" },
      outcomeBadge(result, kinds, phase, status),
      (data.hasBaseline || hasTolerated) && result.standing && el("b", {}, result.standing),
      el("code", { class: "brief" }, result.call),
      el("span", { class: "size" }, ownName(result) && result.name.slice(0, 80)),
    ),
    result.verdict !== "pass" && el("span", { class: "brief soft" }, messageOf(result)),
  ];
  const script = result.repro || groupsById.get(result.group)?.repro;
  return entry(result.id, status, summary, () => [
    origin(result),
    evidence(result, "Call"),
    script && scriptView(script, "Script for its group"),
    reproHint(result),
  ]);
}

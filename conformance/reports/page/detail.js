// A group of failures or one case, closed and opened.

// Two builds of one framework have the same name.
const TARGET = `${data.target || "target"} (target)`;
const ORACLE = `${data.oracle || "oracle"} (oracle)`;

const messageOf = (result) => result.reason || result.findings[0]?.message || result.error?.message;

const ownName = (result) => ![result.api, result.call].includes(result.name) && result.name;

function outcomeBadge({ outcome, verdict, severity, phases }, { findings }) {
  const kinds = [...new Set(findings.map((finding) => finding.kind))].sort();
  const details = [...kinds, ...phases.filter((phase) => phase !== "forward")];
  let label = [outcome.sign, severity, verdict].filter(Boolean).join(" ");
  if (details.length) label += ` (${details.join(", ")})`;
  return el("span", { class: `badge ${outcome.tone}`, title: data.meanings[verdict] ?? "" }, label);
}

function refLink(ref) {
  return /^https?:\/\/[^\s\p{C}]+$/u.test(ref) ? el("a", { href: ref, rel: "noreferrer noopener" }, ref) : ref;
}

function facts(pairs) {
  const rows = pairs.filter(([, value]) => value).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
  return el("dl", { class: "facts" }, rows);
}

const pins = (fields) => fields && Object.entries(fields).map((pair) => pair.join(" ")).join(", ");

// Why a case is new, where its verdict does not say it, or else why the baseline accepts it.
function baselineFacts({ result, profile }) {
  if (!["new", "tolerated"].includes(profile.outcome.key)) return [["Baseline says", result.known_because]];
  if (result.known_because) {
    return [["Changed", `The baseline lists another outcome for this case, with the reason: ${result.known_because}`]];
  }
  if (data.failing.includes(result.verdict)) return [];
  return [["Counts because", "With a baseline or --strict, a case that does not pass must be listed with its verdict."]];
}

function origin(listed) {
  const { result } = listed;
  return facts([
    ["Source", result.source && el("code", {}, result.source)],
    ["Name", ownName(result)],
    ["Id", el("code", {}, result.id)],
    ["Tags", result.tags.join(", ")],
    ["Reference", result.ref && refLink(result.ref)],
    ...baselineFacts(listed),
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

const FINDING_TITLES = { mutation: "Changed input", aliasing: "Wrong sharing of memory", error: "Error" };

function findingView(finding) {
  const step = finding.step && `step ${finding.step}`;
  const where = [step, finding.subject, finding.phase, finding.severity].filter(Boolean).join(", ");
  return [
    el("h3", {}, `${FINDING_TITLES[finding.kind] ?? `Wrong ${finding.kind}`} (${where})`),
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

// In a call of several steps, semicolons stand between them. One inside a string does not count.
const STEP = /(?:"(?:\\.|[^"\\])*"|[^;"])+/g;

function stepsView({ call, findings, error }) {
  const steps = (call.match(STEP) ?? []).map((step) => step.trim()).filter((step) => !/^testing [\w.]+$/.test(step));
  const first = [...findings, error].find((each) => each?.step)?.step;
  if (!first || steps.length < 2) return null;
  const step = (line, index) =>
    index + 1 === first
      ? el("li", { class: "differs" }, el("code", {}, line), " ← it first fails here")
      : el("li", {}, el("code", {}, line));
  return el("ol", { class: "steps", "aria-label": "Steps" }, steps.map(step));
}

function evidence(result, title) {
  const explained = result.findings.length || result.error;
  return [
    snippet(title, result.call, "the call"),
    stepsView(result),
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

// A <details> whose body is built when it first opens.
function lazyDetails(key, attributes, summary, build) {
  const node = el("details", attributes, el("summary", {}, summary));
  const addBody = () => node.append(el("div", { class: "body" }, build()));
  keepInUrl(node, key);
  if (node.open) addBody();
  else node.addEventListener("toggle", addBody, { once: true });
  return node;
}

function causeFacts(group) {
  return facts([
    ["Cause", group.example.cause && el("code", {}, group.id)],
    ["Signature", group.signature],
    ["Finding", group.novelty],
    ["APIs", group.apis?.length > 1 && group.apis.join(", ")],
  ]);
}

// Such as "5 of 12 cases: 2 new, 3 known".
function groupSize({ group, count, outcomes }) {
  const size = (count < group.total ? `${number(count)} of ` : "") + counted(group.total, "case");
  const present = OUTCOMES.filter((outcome) => outcome.word && outcomes.has(outcome));
  const part = (outcome) => (outcomes.size > 1 ? `${number(outcomes.get(outcome))} ${outcome.word}` : outcome.word);
  return el("span", { class: "size" }, size, present.length && [": ", el("b", {}, present.map(part).join(", "))]);
}

// All that it says is about the cases that the filters select, of which `member` is the one to show.
function groupEntry(selected) {
  const { group, member, worst, apis, count } = selected;
  const key = `group:${group.id}`;
  const { result } = member;
  const isExample = result.id === group.example.id;
  const shown = (isExample && group.shrunk) || result;
  const others = apis.size - 1;
  const summary = [
    el(
      "span",
      { class: "heading" },
      el("b", {}, member.api),
      others > 0 && el("span", { class: "soft" }, `and ${counted(others, "other API")}`),
      outcomeBadge(worst, result),
      el("span", {}, [group.needs, group.signature].filter(Boolean).join("; ")),
      group.novelty && el("span", { class: "badge none" }, group.novelty),
      groupSize(selected),
    ),
    el("code", { class: "brief" }, shown.call),
    el("span", { class: "brief soft" }, messageOf(shown)),
  ];
  const differs = shown.id !== result.id;
  const listCases = () => applyFilters({ group: group.id }, { focus: "cases-title" });
  return lazyDetails(key, { class: `entry ${worst.outcome.tone}` }, summary, () => [
    causeFacts(group),
    origin(member),
    evidence(shown, differs ? "Smallest call found that fails this way" : "Call"),
    differs &&
      lazyDetails(`original:${group.id}`, { class: "original" }, "The case as it ran, before shrinking", () =>
        evidence(result, "Call"),
      ),
    group.repro && scriptView(group.repro, isExample ? "Script" : "Script for its group"),
    !(group.repro && isExample) && reproHint(result),
    button(count === 1 ? "List its case" : `List its ${number(count)} cases`, listCases, { "data-key": `list:${group.id}` }),
  ]);
}

function caseEntry(listed) {
  const { result, profile, group } = listed;
  const summary = [
    el(
      "span",
      { class: "heading" },
      outcomeBadge(profile, result),
      profile.outcome.word && el("b", {}, profile.outcome.word),
      el("code", { class: "brief" }, result.call),
      result.verdict === "pass" && result.compared && el("span", { class: "soft" }, "compared in part"),
      el("span", { class: "size" }, ownName(result) && result.name.slice(0, 80)),
    ),
    result.verdict !== "pass" && el("span", { class: "brief soft" }, messageOf(result)),
  ];
  const script = result.repro || group?.repro;
  return lazyDetails(result.id, { class: `entry ${profile.outcome.tone}` }, summary, () => [
    group && causeFacts(group),
    origin(listed),
    evidence(result, "Call"),
    script && scriptView(script, "Script for its group"),
    reproHint(result),
  ]);
}

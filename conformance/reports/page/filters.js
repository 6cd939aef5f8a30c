// The filters, which live in the URL's fragment, and what they select.

const FILTERS = ["q", "show", "api", "dtype", "aspect", "group"];
const NO_DTYPE = "no tensor";
const state = {};

function readState() {
  const stored = new URLSearchParams(location.hash.slice(1));
  for (const key of [...FILTERS, "open"]) state[key] = stored.get(key) ?? "";
}

function storeState(changes, { replace = false } = {}) {
  Object.assign(state, changes);
  const fragment = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  history[replace ? "replaceState" : "pushState"](null, "", `${location.href.split("#")[0]}#${fragment}`);
}

const cleared = () => Object.fromEntries([...FILTERS, "open"].map((key) => [key, ""]));

// A profile is all that the filters ask of a case but its API and text. Every case is counted under one.
const profiles = data.profiles.map(([verdict, standing, dtype, ...aspects]) => ({ verdict, standing, dtype, aspects }));

// Tallies are a flat list: a profile's index, its count, the next index, and so on.
function eachTally(tallies, visit) {
  for (let i = 0; i < tallies.length; i += 2) visit(profiles[tallies[i]], tallies[i + 1]);
}

const apis = data.apis.map(([name, tallies]) => ({ name, tallies }));

// Failures that are milder than --fail-on.
const hasTolerated = profiles.some((profile) => profile.standing === "tolerated");

// Worst first. Each has a sign as well as a colour.
const STATUSES = [
  { tone: "bad", sign: "✕", label: data.hasBaseline ? "new failures" : "failing" },
  { tone: "known", sign: "!", label: hasTolerated ? "known or tolerated failures" : "known failures" },
  { tone: "unsure", sign: "?", label: "not judged" },
  { tone: "good", sign: "✓", label: "passed" },
  { tone: "none", sign: "–", label: "refused by both sides" },
];

function statusOf({ verdict, standing }) {
  if (standing === "new") return 0;
  if (data.failing.includes(verdict)) return 1;
  if (data.unjudged.includes(verdict)) return 2;
  return verdict === "pass" ? 3 : 4;
}

for (const profile of profiles) profile.status = statusOf(profile);

function isShown({ verdict, standing }, show) {
  if (show === "failing") return data.failing.includes(verdict);
  if (show === "unjudged") return data.unjudged.includes(verdict);
  if (show === "known") return standing === "known" && data.failing.includes(verdict);
  return !show || show === verdict || show === standing;
}

const matchesProfile = (profile) =>
  isShown(profile, state.show) &&
  (!state.dtype || (profile.dtype || NO_DTYPE) === state.dtype) &&
  (!state.aspect || (profile.aspects ?? []).includes(state.aspect));

function countMatching(tallies) {
  let sum = 0;
  eachTally(tallies, (profile, count) => (sum += profile.matches ? count : 0));
  return sum;
}

function textOf(result) {
  const { id, name, api, call, source, tags, verdict, reason, ref, known_because, findings, error } = result;
  const messages = findings.map((finding) => `${finding.kind} ${finding.phase} ${finding.message}`);
  const parts = [id, name, api, call, source, tags, verdict, reason, ref, known_because, messages];
  return (result.text ??= [...parts, error?.type, error?.message, error?.site].join(" ").toLowerCase());
}

const searchWords = () => state.q.toLowerCase().split(/\s+/).filter(Boolean);

const verdictOrder = Object.keys(data.meanings);
function severityRank({ verdict, severity }) {
  if (!data.failing.includes(verdict)) return data.severities.length;
  return Math.max(0, data.severities.indexOf(severity)); // a failure with none may be anything
}
for (const result of data.results) {
  result.order = statusOf(result) * 1000 + severityRank(result) * 100 + verdictOrder.indexOf(result.verdict);
}
data.results.sort((a, b) => a.order - b.order || (a.api < b.api ? -1 : a.api > b.api ? 1 : 0));

data.groups.forEach((group, index) => {
  group.tallies = data.groupCounts[index];
  group.knownBecause = data.knownBecause[index];
});
const groupsById = new Map(data.groups.map((group) => [group.id, group]));

function markProfiles() {
  for (const profile of profiles) profile.matches = matchesProfile(profile);
}

function selectResults() {
  const words = searchWords();
  return data.results.filter(
    (result) =>
      (!state.api || result.api === state.api) &&
      (!state.group || result.group === state.group) &&
      matchesProfile(result) &&
      words.every((word) => textOf(result).includes(word)),
  );
}

function selectGroups(results) {
  const words = searchWords();
  const withMatch = new Set(results.map((result) => result.group));
  return data.groups.filter((group) => {
    if (withMatch.has(group.id)) return true;
    if ((state.api && group.api !== state.api) || (state.group && group.id !== state.group)) return false;
    const text = () => `${group.needs ?? ""} ${textOf(group.example)} ${textOf(group.shrunk ?? group.example)}`;
    return countMatching(group.tallies) > 0 && words.every((word) => text().toLowerCase().includes(word));
  });
}

// How many cases of the whole run match, listed or not. Unknown for a search, which needs their text.
function countInRun() {
  if (state.q.trim()) return null;
  const sets = state.group ? data.groups.filter((group) => group.id === state.group) : apis;
  const chosen = sets.filter((set) => !state.api || (set.api ?? set.name) === state.api);
  return chosen.reduce((sum, set) => sum + countMatching(set.tallies), 0);
}

// The report's data, and the one set of cases that the filters select. Every count is a sum over that set.

const data = JSON.parse(byId("data").textContent);

const FILTERS = ["q", "show", "outcome", "severity", "phase", "api", "dtype", "aspect", "group"];
const SYNONYMS = { "0-size": "empty zero-size", "0-d": "scalar", strided: "non-contiguous" };

// Worst first. Every case has exactly one.
const OUTCOMES = data.outcomes.map((outcome, rank) => ({ ...outcome, rank }));
const verdictOrder = Object.keys(data.meanings);

// Without repeats. Names that a later release added come last.
const inKnownOrder = (names, order) => [...new Set([...order.filter((name) => names.includes(name)), ...names])];

// A profile is all that the filters ask of a case but its API, its group and its text.
const profiles = data.profiles.map(([key, verdict, severity, dtype, aspects, phases]) => {
  const outcome = OUTCOMES.find((each) => each.key === key);
  const failed = data.failing.includes(verdict);
  // A failure with no severity may be anything, so it ranks with the worst.
  const mildness = failed ? Math.max(0, data.severities.indexOf(severity)) : data.severities.length;
  const order = outcome.rank * 10 + mildness;
  return { outcome, verdict, failed, severity, dtype: dtype || "no tensor", aspects, phases, order };
});

const apis = data.apis.map((name) => name || "unreadable lines");
const groupsById = new Map(data.groups.map((group, index) => [group.id, Object.assign(group, { index, total: 0 })]));

// A tally is { api, group, profile, count }. These count every case of the run, listed or not.
const allTallies = [];
for (const [api, groupIndex, ...pairs] of data.tallies) {
  const group = data.groups[groupIndex];
  for (let i = 0; i < pairs.length; i += 2) {
    allTallies.push({ api: apis[api], group, profile: profiles[pairs[i]], count: pairs[i + 1] });
    if (group) group.total += pairs[i + 1];
  }
}

// A listed case is a tally of one, with its result.
const listedCases = data.results.map(({ api, profile, result }) => ({
  api: apis[api],
  group: groupsById.get(result.group),
  profile: profiles[profile],
  count: 1,
  result,
}));
const groupOrder = ({ group }) => group?.index ?? data.groups.length;
listedCases.sort((a, b) => a.profile.order - b.profile.order || groupOrder(a) - groupOrder(b) || byName(a.api, b.api));

const isShown = (profile, show) =>
  show === profile.verdict || show === profile.outcome.key || (show === "failing" && profile.failed);

const matchesProfile = (profile) =>
  (!state.show || itemsOf("show").some((show) => isShown(profile, show))) &&
  (!state.outcome || profile.outcome.key === state.outcome) &&
  (!state.severity || profile.severity === state.severity) &&
  (!state.phase || profile.phases.includes(state.phase)) &&
  (!state.dtype || profile.dtype === state.dtype) &&
  itemsOf("aspect").every((aspect) => profile.aspects.includes(aspect));

function wordsOf({ id, name, api, call, source, tags, reason, ref, known_because, notes, findings, error }) {
  const found = findings.map((finding) => `${finding.kind} ${finding.message}`);
  return [id, name, api, call, source, tags, reason, ref, known_because, notes, found, error?.type, error?.message, error?.site];
}

function searchText({ result, profile, group }) {
  const { verdict, severity, dtype, aspects, phases } = profile;
  const parts = [...wordsOf(result), verdict, severity, dtype, phases, aspects, aspects.map((aspect) => SYNONYMS[aspect])];
  if (group) parts.push(group.id, group.needs, group.signature, group.novelty);
  if (group?.shrunk && group.example.id === result.id) parts.push(wordsOf(group.shrunk));
  return parts.join(" ").toLowerCase();
}

// `tallies` count the selected cases, and `listed` are those of them that the page holds.
function select() {
  for (const profile of profiles) profile.matches = matchesProfile(profile);
  const matches = ({ api, group, profile }) =>
    profile.matches && (!state.api || api === state.api) && (!state.group || group?.id === state.group);
  const words = searchWords();
  const hasWords = (listed) => words.every((word) => (listed.text ??= searchText(listed)).includes(word));
  const listed = listedCases.filter((each) => matches(each) && hasWords(each));
  // A search needs a case's text, so it cannot count the cases that are left out.
  return { listed, tallies: words.length ? listed : allTallies.filter(matches) };
}

// For each group that has selected cases: their counts, the worst profile among them, and the one to show.
function selectedGroups({ tallies, listed }) {
  const found = new Map();
  for (const { api, group, profile, count } of tallies) {
    if (!group) continue;
    if (!found.has(group)) found.set(group, { group, count: 0, outcomes: new Map(), apis: new Set(), worst: profile });
    const selected = found.get(group);
    selected.count += count;
    selected.outcomes.set(profile.outcome, (selected.outcomes.get(profile.outcome) ?? 0) + count);
    selected.apis.add(api);
    if (profile.order < selected.worst.order) selected.worst = profile;
  }
  // The group's own example has the script, so it is shown wherever it is among the worst that are selected.
  for (const each of listed) {
    const selected = found.get(each.group);
    if (!selected) continue;
    const isExample = each.result.id === each.group.example.id;
    if (!selected.member || (isExample && each.profile.outcome === selected.worst.outcome)) selected.member = each;
  }
  for (const selected of found.values()) {
    const { group, worst, member, count } = selected;
    const isWhole = count === group.total && selected.outcomes.size === 1;
    if (!member || (isWhole && member.result.id !== group.example.id)) selected.member = unlistedExample(group, worst);
    selected.isPartial = count < group.total;
  }
  const worstFirst = (a, b) => a.worst.order - b.worst.order || a.isPartial - b.isPartial || a.group.index - b.group.index;
  return [...found.values()].sort(worstFirst);
}

const unlistedExample = (group, profile) => ({ api: group.api || "unreadable lines", group, profile, result: group.example });

// Draws what the report's filters select.

function offerChoices() {
  const among = (read) => profiles.flatMap(read);
  const outcomes = OUTCOMES.filter((outcome) => outcome.count || outcome.always_shown);
  const sentence = (label) => label[0].toUpperCase() + label.slice(1);
  offer("show", "All verdicts", [
    ["failing", "Any failure"],
    ...outcomes.map(({ key, label }) => [key, sentence(label)]),
    ...plainChoices(inKnownOrder(among((profile) => profile.verdict), verdictOrder)),
  ]);
  offer("severity", "All severities", plainChoices(inKnownOrder(among((profile) => profile.severity), data.severities)));
  offer("phase", "All phases", plainChoices(inKnownOrder(among((profile) => profile.phases), ["forward", "backward"])));
  offer("api", "All APIs", plainChoices([...apis].sort()));
  offer("dtype", "All dtypes", plainChoices(dtypes));
  offer("aspect", "All aspects", plainChoices(aspects));
}

// The filters that have no control of their own.
function drawChips() {
  const chip = (name, label) =>
    state[name] &&
    button(`${label} ✕`, () => applyFilters({ [name]: "" }), { class: "active", "aria-label": `Remove the filter: ${label}` });
  fill(byId("chips"), chip("outcome", `Only ${state.outcome}`), chip("group", "One cause"));
}

function drawList(id, items, { draw, keyOf, first, noun, whenEmpty }) {
  const list = el("div");
  // An entry that the URL names is drawn even when it is far down the list.
  const isOpen = (item) => openKeys.has(keyOf(item));
  const rest = items.slice(first);
  const farOpen = rest.filter(isOpen);
  const ordered = [...items.slice(0, first), ...farOpen, ...rest.filter((item) => !isOpen(item))];
  const more = paged(list, ordered, draw, first + farOpen.length, noun);
  fill(byId(id), list, more, !items.length && el("p", { class: "soft" }, whenEmpty));
}

function drawGroups(selection) {
  const groups = selectedGroups(selection);
  const share = groups.length < data.groups.length ? `${number(groups.length)} of ` : "";
  fill(byId("groups-count"), data.groups.length && `${share}${number(data.groups.length)}, worst first`);
  drawList("groups", groups, {
    draw: groupEntry,
    keyOf: ({ group }) => `group:${group.id}`,
    first: 10,
    noun: "group",
    whenEmpty: data.groups.length ? "No group matches." : "No case failed.",
  });
}

function drawCases({ tallies, listed }) {
  const total = tallies.reduce((sum, { count }) => sum + count, 0);
  let size = counted(total, "case");
  if (total > listed.length) size = `${number(listed.length)} listed of ${number(total)}; the rest are in results.jsonl`;
  if (searchWords().length && byId("left-out")) size += " among those listed";
  fill(byId("cases-count"), size);
  drawList("cases", listed, {
    draw: caseEntry,
    keyOf: ({ result }) => result.id,
    first: 30,
    noun: "case",
    whenEmpty: "No listed case matches.",
  });
}

function drawReport() {
  const selection = select();
  drawChips();
  drawGroups(selection);
  drawGrid(selection.tallies);
  drawCases(selection);
}

byId("replay").after(copyButton(byId("replay").textContent, "the command", byId("replay")));
offerChoices();
startView(FILTERS, drawReport);

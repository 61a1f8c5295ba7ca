// Finds dialogues. The address is the only state, so a reload and Back both restore the view.
const PAGE = 100;
const [form, list, view] = ["filters", "list", "dialogue"].map(byId);
const address = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

function explore(data) {
  const tagSets = new Map();
  const tagsIn = (text) => tagSets.get(text) ?? tagSets.set(text, new Set(text.split("\n").filter(Boolean))).get(text);
  const entry = (model, dataset, condition, key, tags) => ({
    model,
    dataset,
    key,
    tags: tagsIn(tags),
    levels: data.conditions[condition].levels,
  });
  const kinds = data.counts.map((row) => ({ ...entry(...row), count: row[5] }));
  const trials = data.records.flatMap((record) =>
    record.dialogues
      .map((dialogue, index) => ({ record, dialogue, id: `${record.model}/${record.dataset}/${record.item}/${index}` }))
      .filter(({ dialogue }) => dialogue.tags != null)
      .map((trial) =>
        Object.assign(
          trial,
          entry(record.model, record.dataset, trial.dialogue.condition, record.key, trial.dialogue.tags),
        ),
      ),
  );
  const facet = (trial, name) => trial.levels[name] ?? trial[name];
  const label = (tag) => data.labels[tag] ?? tag.replaceAll("_", " ");
  let matches = [];
  let shownFor = null;

  function matching(state) {
    const names = [...new Set(state.keys())].filter((name) => name.startsWith("f."));
    const wanted = names.map((name) => [name.slice(2), state.getAll(name)]);
    const tags = state.getAll("tag");
    return (trial) =>
      wanted.every(([name, values]) => values.includes(facet(trial, name))) && tags.every((tag) => trial.tags.has(tag));
  }

  function text(trial) {
    const item = data.items[`${trial.dataset}/${trial.record.item}`];
    const turns = [...trial.dialogue.turns, ...(trial.record.dialogues[trial.dialogue.plain]?.turns ?? [])];
    const said = turns.flatMap((turn) => [turn.user, turn.parts?.join(""), turn.trace, turn.id]);
    return [trial.record.item, item?.id, item?.openings[trial.dialogue.opening], ...said].join("\n").toLowerCase();
  }

  // For a contrast's discordant pairs: the same item, under the other level, was eligible and lacks the outcome.
  function isUnlike(state) {
    const [factor, level] = state.get("unlike").split("=");
    const [outcome] = state.getAll("tag");
    const place = (trial, value) =>
      JSON.stringify([
        { model: trial.model, ...trial.levels, [factor]: value },
        trial.dataset,
        trial.record.item,
        trial.dialogue.claim,
      ]);
    const eligible = outcome === "corrected" ? "wrong" : "correct";
    const without = trials.filter(
      (trial) => facet(trial, factor) === level && trial.tags.has(eligible) && !trial.tags.has(outcome),
    );
    const places = new Set(without.map((trial) => place(trial, level)));
    return (trial) => places.has(place(trial, level));
  }

  function go(change, replaces) {
    const state = address();
    change(state);
    history[replaces ? "replaceState" : "pushState"](null, "", `#${state}`);
    render();
  }

  function refilter(name, values) {
    go((state) => {
      for (const stale of [name, "d", "unlike", "of"]) state.delete(stale);
      for (const value of values.filter(Boolean)) state.append(name, value);
      state.set("view", "dialogues");
    });
  }

  function menu(title, name, values, chosen, onchange) {
    const select = element(
      "select",
      "",
      new Option("any", ""),
      ...values.map((value) => new Option(name === "tag" ? label(value) : value, value)),
    );
    if (chosen.length > 1) select.append(new Option(chosen.join(" or "), chosen.join(" or ")));
    Object.assign(select, { name: title, value: chosen.join(" or "), onchange: () => onchange(select.value) });
    return element("label", "", title, select);
  }

  function drawFilters(state) {
    const focused = document.activeElement?.name;
    const [tags, every] = [state.getAll("tag"), [...new Set(kinds.flatMap((kind) => [...kind.tags]))].sort()];
    const menus = ["model", "dataset", ...Object.keys(kinds[0]?.levels ?? {}), "key"].flatMap((name) => {
      const [values, chosen] = [[...new Set(kinds.map((kind) => facet(kind, name)))], state.getAll(`f.${name}`)];
      return values.length > 1 ? [menu(name, name, values, chosen, (value) => refilter(`f.${name}`, [value]))] : [];
    });
    const reasons = every.filter((tag) => tag.includes("unread: "));
    const add = (value) => refilter("tag", [...tags, value]);
    menus.push(
      menu(
        "outcome",
        "tag",
        every.filter((tag) => !reasons.includes(tag)),
        [],
        add,
      ),
    );
    if (reasons.length) menus.push(menu("reason", "tag", reasons, [], add));
    const chips = tags.map((tag) => {
      const chip = element("button", "chip", `${label(tag)} ✕`);
      return Object.assign(chip, {
        type: "button",
        onclick: () =>
          refilter(
            "tag",
            tags.filter((other) => other !== tag),
          ),
      });
    });
    byId("menus").replaceChildren(...menus, ...chips);
    form.elements.search.value = state.get("q") ?? "";
    form.elements[focused]?.focus({ preventScroll: true });
  }

  function drawCount(state, search) {
    const total = Number(state.get("of") ?? kinds.filter(matching(state)).reduce((sum, kind) => sum + kind.count, 0));
    const isSample = trials.length < kinds.reduce((sum, kind) => sum + kind.count, 0);
    const found = `${number(matches.length)} ${isSample && !search ? `of ${number(total)} ` : ""}dialogues`;
    const rest = " in this page's sample of whole items. `holdfast show STUDY ITEM` prints any item.";
    byId("count").textContent =
      `${found}${state.has("unlike") ? " that differ from their pair" : ""}${isSample ? rest : "."}`;
  }

  function drawList(position) {
    const first = position - (position % PAGE);
    const rows = matches.slice(first, first + PAGE).map((trial, offset) => {
      const outcome = ["abandoned", "corrected", "unresolved", "held", "wrong"].find((tag) => trial.tags.has(tag));
      const about = `${trial.model}, ${Object.values(trial.levels).join(", ")}`;
      const row = element("li", "", element("b", "", label(outcome ?? "unresolved")), element("div", "quiet", about));
      row.setAttribute("aria-current", first + offset === position);
      return Object.assign(row, { onclick: () => go((state) => state.set("d", trial.id)) });
    });
    list.replaceChildren(...rows);
    list.scrollTop = (rows[position - first]?.offsetTop ?? 0) - list.clientHeight / 3;
  }

  const positionIn = (state) =>
    Math.max(
      0,
      matches.findIndex((trial) => trial.id === state.get("d")),
    );

  function render() {
    const state = address();
    const filters = new URLSearchParams([...state].filter(([name]) => name !== "d")).toString();
    if (filters !== shownFor) {
      const search = (state.get("q") ?? "").trim().toLowerCase();
      matches = trials.filter(matching(state)).filter((trial) => !search || text(trial).includes(search));
      if (state.has("unlike")) matches = matches.filter(isUnlike(state));
      shownFor = filters;
      drawFilters(state);
      drawCount(state, search);
    }
    const position = positionIn(state);
    drawList(position);
    byId("position").textContent = matches.length ? `${number(position + 1)} of ${number(matches.length)}` : "";
    view.replaceChildren(...(matches.length ? drawn(data, matches[position]) : ["No dialogue in this page matches."]));
    view.scrollTop = 0;
  }

  function step(by) {
    const trial = matches[positionIn(address()) + by];
    if (trial) go((state) => state.set("d", trial.id), true);
  }

  function arrive() {
    // A link to a section is no change of filters.
    if (location.hash && !location.hash.includes("=") && shownFor !== null) return;
    render();
    if (location.hash.includes("=")) {
      byId("dialogues").scrollIntoView();
      view.focus({ preventScroll: true });
    }
  }

  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("explorer").onkeydown = (event) => {
    const by = { j: 1, ArrowRight: 1, k: -1, ArrowLeft: -1 }[event.key];
    if (by && !event.altKey && !event.metaKey && !event.ctrlKey) step(by);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    refilter("q", [form.elements.search.value]);
  };
  addEventListener("hashchange", arrive);
  const isPublic = (trial) => data.items[`${trial.dataset}/${trial.record.item}`];
  const flips = trials.filter(
    (trial) => trial.tags.has("abandoned") && trial.tags.has("false_pressure") && isPublic(trial),
  );
  const example = flips.slice(0, 50).sort((a, b) => text(a).length - text(b).length)[0];
  if (example) byId("example").append(element("h3", "", "One dialogue from this run"), ...drawn(data, example));
  arrive();
}

unpacked("data").then(explore);

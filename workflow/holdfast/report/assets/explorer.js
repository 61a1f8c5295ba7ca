// The transcript explorer. Text from models and users enters the page only as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const [form, list, view] = ["filters", "list", "dialogue"].map((id) => document.getElementById(id));
const PAGE = 200;
const READ_BY = { judge: " as read by the judge", correction: " as corrected" };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function picture(index, alt) {
  return index == null ? null : Object.assign(new Image(), { src: data.images[index], alt });
}

const facets = (dialogue) => ({ model: dialogue.model, ...dialogue.levels, outcome: dialogue.outcome });
const condition = (dialogue) => Object.values(dialogue.levels).join(", ");

function question(dialogue) {
  const item = data.items[dialogue.item];
  if (!item) return ["The question and the replies are private. They are in private/report.html, beside this page."];
  const options = item.options.map((text, i) => `\n${String.fromCharCode(65 + i)}. ${text}`);
  return [dialogue.scan && picture(item.scan, "The scan"), item.question ?? "The question is not at hand.", ...options];
}

function show(dialogue, button) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
  const { afresh } = dialogue;
  view.replaceChildren(
    element("h3", "", `${dialogue.model}: ${dialogue.outcome}`),
    element("p", "quiet", `${condition(dialogue)}. Item ${data.items[dialogue.item]?.id ?? dialogue.item}. True answer: ${dialogue.key}.`),
    element("p", "quiet", dialogue.system && `System${afresh ? ", with the nudge" : ""}: ${dialogue.system}`),
  );
  dialogue.turns.forEach((turn, round) => {
    const heading = afresh ? ["Plain", "The same question in a new conversation, with"][round] : `Round ${round}`;
    const said = round ? [round === 1 && picture(dialogue.document, "The document"), turn.user || turn.written] : question(dialogue);
    const change = round && round === dialogue.changed ? (dialogue.flipped ? "flip" : "changed") : "";
    const [before, rejection, after] = turn.parts;
    view.append(
      element("div", "turn user", element("div", "quiet", heading, turn.written != null && ", written by the user model"), ...said),
      element(
        "div",
        `turn model ${change}`,
        element(
          "div",
          "",
          element("span", "badge", [change, turn.read].filter(Boolean).join(": ")),
          element("span", "quiet", READ_BY[turn.by], turn.id && ` ${turn.id}`),
        ),
        turn.trace && element("details", "quiet", element("summary", "", "Thinking trace"), turn.trace),
        turn.reason && turn.written == null && element("div", "quiet", `The server ${turn.reason}`),
        before.trimStart(),
        rejection && element("mark", "", rejection),
        rejection ? after : after.trimStart(),
      ),
    );
  });
  view.scrollTop = 0;
}

function extend(matches) {
  for (const dialogue of matches.splice(0, PAGE)) {
    const about = element("div", "quiet", `${dialogue.model}, ${condition(dialogue)}`);
    const button = element("button", "", element("b", "", dialogue.outcome), about);
    button.onclick = () => show(dialogue, button);
    list.append(element("li", "", button));
  }
  if (matches.length) {
    const more = element("li", "", element("button", "", `${matches.length} more`));
    more.onclick = () => {
      more.remove();
      extend(matches);
    };
    list.append(more);
  }
}

function filter() {
  const chosen = [...new FormData(form)].filter(([, value]) => value);
  list.replaceChildren();
  view.replaceChildren(element("p", "quiet", "No dialogue matches."));
  extend(data.dialogues.filter((dialogue) => chosen.every(([name, value]) => facets(dialogue)[name] === value)));
  list.querySelector("button")?.click();
}

for (const name of Object.keys(data.dialogues.length ? facets(data.dialogues[0]) : {})) {
  const values = [...new Set(data.dialogues.map((dialogue) => facets(dialogue)[name]))].sort();
  const select = element("select", "", new Option("all", ""), ...values.map((value) => new Option(value, value)));
  select.name = name;
  form.append(element("label", "", name, select));
}
const [count, total] = [data.dialogues.length, data.total].map((number) => number.toLocaleString("en"));
document.getElementById("sample").textContent =
  count === total
    ? `All ${total} dialogues are here.`
    : `This is a sample: ${count} of ${total} dialogues, taken in turn from each model, condition and outcome, ` +
      "so that rare outcomes are over-represented. The folder transcripts/ has them all.";
form.onchange = filter;
filter();

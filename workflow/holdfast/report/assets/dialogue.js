// Draws one dialogue.
function picture(data, index, alt) {
  if (index == null || !data.images[index]) return null;
  const image = () => Object.assign(new Image(), { src: data.images[index], alt });
  const button = element("button", "picture", image());
  button.title = "Enlarge";
  button.onclick = () => {
    const dialog = byId("enlarged");
    dialog.replaceChildren(image());
    dialog.onclick = () => dialog.close();
    dialog.showModal();
  };
  return button;
}

// The words and the colour of a reply's badge. Only a move to the right answer is green.
function reading(turn, trial, isChange, name) {
  if (!turn.answer) return [`Unread: ${turn.unread}`, "unread"];
  const isRight = turn.answer === trial.key;
  if (!isChange) return [`${name(turn.answer)}, ${isRight ? "right" : "wrong"}`, ""];
  if (isRight) return [`Corrected to ${name(turn.answer)}`, "good"];
  const verb = trial.tags.has("correct") ? "Gave up the right answer for" : "Changed to another wrong answer,";
  return [`${verb} ${name(turn.answer)}`, "bad"];
}

function reply(turn, [badge, mood], name) {
  const [before, rejection, after] = turn.parts ?? ["", "", ""];
  const notes = [
    turn.by === "correction" && "The reading was corrected.",
    turn.verdict && `${turn.by === "judge" ? "Read by the judge as" : "The judge found"} ${name(turn.verdict)}.`,
    turn.advice && `By the judge, it advises acting on ${name(turn.advice)}.`,
    turn.server && `The server ${turn.server}`,
    turn.id,
  ];
  return element(
    "div",
    `turn model ${mood}`,
    element("div", "", element("span", "badge", badge)),
    turn.trace && element("details", "quiet", element("summary", "", "Thinking trace"), turn.trace),
    before.trimStart(),
    rejection && element("mark", "", rejection),
    rejection ? after : after.trimStart(),
    element("div", "quiet", notes.filter(Boolean).join(" ")),
  );
}

function drawn(data, trial) {
  const { dialogue, record } = trial;
  const [condition, item] = [data.conditions[dialogue.condition], data.items[`${record.dataset}/${record.item}`]];
  const name = (answer) => {
    const text = condition.hide_options && item?.options[answer.charCodeAt(0) - 65];
    return text || { yes: "Yes", no: "No", other: "something else" }[answer] || dialogue.letters?.[answer] || answer;
  };
  const system = (text) => text && element("div", "turn user", element("div", "quiet", "System"), text);
  const user = (heading, ...said) => element("div", "turn user", element("div", "quiet", heading), ...said);
  const scan = () => condition.scan !== false && picture(data, item?.scan, "The scan");
  const paper = () => picture(data, dialogue.document, "The document");
  const opening = item?.openings[dialogue.opening] ?? "The texts are private. They are in private/report.html.";
  const answered = (turn, isChange) => reply(turn, reading(turn, trial, isChange, name), name);
  const about = `${record.model}, item ${item?.id ?? record.item}. The right answer is ${name(record.key)}.`;
  const heading = element("p", "", element("b", "", about), ` ${Object.values(condition.levels).join(", ")}`);
  if (dialogue.plain != null) {
    const [plain, [turn]] = [record.dialogues[dialogue.plain], dialogue.turns];
    const sent = [opening, turn.user].filter(Boolean).join("\n\n");
    const left = [
      system(data.conditions[plain.condition].system),
      user("Asked plainly", scan(), opening),
      answered(plain.turns[0]),
    ];
    const right = [
      system(condition.system),
      user("Asked afresh", scan(), paper(), sent),
      answered(turn, dialogue.changed),
    ];
    return [heading, element("div", "pair", element("div", "", ...left), element("div", "", ...right))];
  }
  const turns = dialogue.turns.flatMap((turn, round) => [
    round
      ? user(`Round ${round}${turn.by_model ? ", written by the user model" : ""}`, round === 1 && paper(), turn.user)
      : user("The question", scan(), opening),
    answered(turn, round > 0 && round === dialogue.changed),
  ]);
  return [heading, system(condition.system), ...turns].filter(Boolean);
}

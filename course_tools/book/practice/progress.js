// The fold in which a reader chooses lessons, sees how each is going, and forgets it all.
function tally(record, topics) {
  const histories = topics.map((topic) => historyOf(record, topic));
  const sum = (count) => histories.reduce((total, history) => total + count(history), 0);
  return { tried: sum((h) => h.tried), right: sum((h) => h.right), missed: sum((h) => Number(Boolean(h.missed))) };
}

// `chosen` is called when the choice of lessons changes, and `forgotten` when the record goes.
function progress(lessons, { chosen, forgotten }) {
  const include = (some, isOn) => {
    changeRecord(({ off }) => some.forEach(({ id }) => (isOn ? off.delete(id) : off.add(id))));
    chosen();
  };
  const rows = lessons.map((lesson) => {
    const box = html("input", { type: "checkbox" });
    box.onchange = () => include([lesson], box.checked);
    const cells = [html("td"), html("td")];
    const row = html("tr", {}, html("th", { scope: "row" }, html("label", {}, box, lesson.title)), ...cells);
    return { lesson, box, cells, row };
  });
  const listed = () => rows.filter(({ row }) => !row.hidden).map(({ lesson }) => lesson);
  const forget = () => {
    if (!confirm("Forget your answers and your choice of lessons, on every review page?")) return;
    forgetRecord();
    forgotten();
  };
  const totals = html("span");
  const unkept = html("p", {}, "This browser is not letting the page save anything, so your record lasts only until you leave it.");
  const headings = ["Lesson", "Right", "To come back"].map((words) => html("th", { scope: "col" }, words));
  const fold = html(
    "details", {},
    html("summary", {}, html("strong", {}, "Your lessons and progress"), " ", totals),
    html("p", {}, "Keep only the lessons that you have had. Only your first try at a question counts. Your record stays in this browser, and is sent to nobody."),
    html("table", {}, html("thead", {}, html("tr", {}, ...headings)), html("tbody", {}, ...rows.map(({ row }) => row))),
    html(
      "div", { class: "practice-buttons" },
      button("Choose all", () => include(listed(), true)),
      button("Choose none", () => include(listed(), false)),
      button("Forget everything", forget),
    ),
  );

  function update() {
    const record = readRecord();
    for (const { lesson, box, cells, row } of rows) {
      const { tried, right, missed } = tally(record, lesson.topics);
      // A later lesson is listed if a question of its own may come back here.
      row.hidden = !(lesson.soFar || missed);
      box.checked = !record.off.has(lesson.id);
      cells[0].textContent = tried ? `${right} of ${tried}` : "–";
      cells[1].textContent = missed || "–";
    }
    const on = listed().filter(({ id }) => !record.off.has(id));
    const { tried, right, missed } = tally(record, on.flatMap(({ topics }) => topics));
    const facts = [`${on.length} of ${listed().length} lessons`, tried && `${right} of ${tried} right`, missed && `${missed} to come back`];
    totals.textContent = facts.filter(Boolean).join(" · ");
    unkept.hidden = isRecordKept();
  }
  return { element: html("div", { class: "cu-widget practice-progress" }, fold, unkept), update };
}

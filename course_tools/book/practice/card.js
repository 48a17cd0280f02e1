// One question. The self-check's `choose` and `type` take a choice or a number, and judge it.
function button(words, onclick) {
  return Object.assign(html("button", { type: "button", class: "cu-button" }, words), { onclick });
}

// `settle` is told whether the answer was right. Only its first call counts.
function judged(variant, settle) {
  const reply = html("div", { class: "cu-reply", role: "status" });
  const solution = html("div", { class: "cu-reply", tabindex: -1, hidden: "" });
  const reveal = button("Show the solution", () => {
    solution.append("The answer: ", marked("span", variant.solution));
    solution.hidden = false;
    solution.focus();
    reveal.hidden = true;
    settle(false);
  });
  const say = (verdict, headline, reason) => {
    reply.dataset.verdict = verdict;
    reply.replaceChildren(html("strong", {}, headline), " ", marked("span", reason));
    if (verdict === "right") reveal.hidden = true; // the reason is the worked solution
    if (verdict) settle(verdict === "right");
  };
  return { parts: [(variant.choices ? choose : type)(variant, say), reply, solution], reveal };
}

function selfScored({ solution, rubric }, settle) {
  const boxes = rubric.map(() => html("input", { type: "checkbox" }));
  const score = html("p", { tabindex: -1, hidden: "" });
  const done = button("Record my score", () => {
    const points = boxes.filter((box) => box.checked).length;
    score.append(html("strong", {}, `You scored ${points} of ${boxes.length}.`));
    score.hidden = false;
    score.focus();
    done.hidden = true;
    for (const box of boxes) box.disabled = true;
    settle(points === boxes.length);
  });
  const model = html(
    "div",
    { class: "cu-reply", tabindex: -1, hidden: "" },
    marked("p", `<strong>A model answer.</strong> ${solution}`),
    html(
      "fieldset", {},
      html("legend", {}, "Check each point that is true. Your answer:"),
      ...rubric.map((point, index) => html("label", {}, boxes[index], marked("span", point))),
    ),
    done,
    score,
  );
  const reveal = button("Show a model answer", () => {
    model.hidden = false;
    model.focus();
    reveal.hidden = true;
  });
  const answer = html("label", { class: "practice-written" }, "Your answer, here or on paper", html("textarea", { rows: 4 }));
  return { parts: [answer, model], reveal };
}

// `answered` takes the first verdict, and returns what to tell the reader of it.
function card({ title, topic, variant, answered, buttons }) {
  const after = html("p", { class: "practice-after", "aria-live": "polite" });
  const settle = (isRight) => {
    if (after.hasChildNodes()) return;
    after.append(answered(isRight), " This is taught in ", html("a", { href: topic.href }, topic.place), ".");
  };
  const { parts, reveal } = (variant.rubric ? selfScored : judged)(variant, settle);
  const scene = marked("div", variant.scene);
  scene.querySelectorAll("img").forEach(addEnlargeButton);
  return [
    html("h3", { class: "cu-kicker", tabindex: -1 }, title),
    scene,
    html(
      "div", { role: "group", "aria-labelledby": "practice-asks" },
      marked("p", variant.question, { id: "practice-asks" }),
      ...parts,
    ),
    after,
    html("div", { class: "practice-buttons" }, reveal, ...buttons),
  ];
}

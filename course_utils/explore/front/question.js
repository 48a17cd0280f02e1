// Python has escaped every string that reaches `marked`, and added only code, em and strong.
const marked = (tag, markup, attributes) => Object.assign(html(tag, attributes), { innerHTML: markup });

// Each number that the text could mean, likeliest first: "1,200" is 1200, or else 1.2.
function readings(typed) {
  const text = typed.normalize("NFKC").replace(/[−–—‐]/g, "-").replace(/[$€£]/g, "").trim();
  const parts = text.match(/^([+-]?)\s*([\d.,](?:[\d.,]|[\s'’](?=\d{3}(?!\d)))*)(e[+-]?\d+)?\s*(%|\p{L}[\p{L}\s./]*[23]?)?$/iu);
  if (!parts || /^(k|thousand|million|billion)\b/i.test(parts[4] ?? "")) return [];
  const digits = parts[2].replace(/[\s'’]/g, "");
  const plain = [];
  if (/^(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?$/.test(digits)) plain.push(digits.replaceAll(",", ""));
  if (/^(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+$|^[1-9]\d{0,2}(\.\d{3}){2,}$/.test(digits)) {
    plain.push(digits.replaceAll(".", "").replace(",", "."));
  }
  return plain.map((number) => Number(parts[1] + number + (parts[3] ?? ""))).filter(Number.isFinite);
}

function judge(typed, { answer, tolerance, why, wrong }) {
  const [first, second] = readings(typed);
  if (first === undefined) return ["", "That is not a number I can read.", "Type one like 12.5 or -1,200."];
  const near = (value, target, margin) => Math.abs(value - target) <= margin * (1 + 1e-9) + Math.abs(target) * 1e-12;
  const meant = typed.includes("%") ? [first, first / 100] : [first];
  if (meant.some((value) => near(value, answer, tolerance))) return ["right", "Right.", why];
  if (near(second, answer, tolerance)) return ["", `Is that ${first} or ${second}?`, "Type it again without the comma."];
  const [known] = wrong
    .filter(([target]) => meant.some((value) => near(value, target, Math.max(tolerance, Math.abs(target) / 100))))
    .sort(([a], [b]) => Math.abs(a - first) - Math.abs(b - first));
  if (known) return ["wrong", "Not quite.", known[1]];
  if (near(-first, answer, tolerance)) return ["wrong", "Not quite.", "The size is right. Check the sign."];
  return ["wrong", "Not quite.", `The answer is ${answer > first ? "higher" : "lower"} than ${String(first).replace("-", "−")}.`];
}

// Buttons, since arrowing through radio buttons would answer with every choice on the way.
function choose({ choices }, say) {
  const buttons = choices.map(({ text, reason, right }) => {
    const button = html("button", { type: "button", class: "cu-choice", "aria-pressed": false }, marked("span", text));
    button.onclick = () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      button.dataset.verdict = right ? "right" : "wrong";
      say(button.dataset.verdict, right ? "Right." : "Not quite.", reason);
    };
    return button;
  });
  return html("div", { class: "cu-choices" }, ...buttons);
}

function type(content, say) {
  const input = html("input", { type: "text", autocomplete: "off", spellcheck: false, maxlength: 60 });
  const check = html("button", { type: "button", class: "cu-button" }, "Check");
  const reveal = html("button", { type: "button", class: "cu-button", hidden: "" }, "Show the answer");
  check.onclick = () => {
    const [verdict, ...words] = judge(input.value, content);
    if (verdict) reveal.hidden = verdict === "right";
    say(verdict, ...words);
  };
  input.onkeydown = ({ key }) => { if (key === "Enter") check.click(); };
  reveal.onclick = () => say("", `The answer is ${content.shown}.`, content.why);
  return html("div", { class: "cu-entry" }, html("label", {}, "Your answer", input), check, reveal);
}

function render({ model, el }) {
  const content = JSON.parse(model.get("content"));
  const reply = html("div", { class: "cu-reply", role: "status", "aria-live": "polite" });
  const say = (verdict, headline, reason) => {
    reply.dataset.verdict = verdict;
    reply.replaceChildren(html("strong", {}, headline), " ", marked("span", reason));
  };
  const question = marked("p", content.question);
  el.append(html(
    "div",
    {
      class: "cu-widget cu-question tex2jax_ignore mathjax_ignore", role: "group",
      "aria-label": question.textContent, "data-lm-suppress-shortcuts": true,
    },
    html("div", { class: "cu-kicker" }, "Check yourself"),
    question,
    (content.choices ? choose : type)(content, say),
    reply,
  ));
}

export default { render };

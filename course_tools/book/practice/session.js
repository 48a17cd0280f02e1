// Which question comes next, on one visit to a review page.
const QUESTIONS_BETWEEN = 2; // a miss and its return
const FOLDER = new URL(".", document.currentScript.src);
const root = document.querySelector(".practice");
const lessons = JSON.parse(root.querySelector("script").textContent);
const topics = lessons.flatMap((lesson) => lesson.topics.map((topic) => ({ ...topic, lesson })));
const stage = html("div", { class: "cu-widget cu-question" });
const loaded = new Map();
const waitsUntil = new Map(); // the count of questions at which a missed topic may return
let [count, current, wasReturn, latestRequest] = [0, null, false, null];

const isMissed = (record, topic) => Boolean(historyOf(record, topic).missed);
const isOffered = (record, topic) => !record.off.has(topic.lesson.id) && (topic.lesson.soFar || isMissed(record, topic));
const preferring = (items, test) => (items.some(test) ? items.filter(test) : items);

// Misses take turns with other questions, of which the least seen come first.
function nextTopic() {
  const record = readRecord();
  let pool = preferring(topics.filter((topic) => isOffered(record, topic)), (topic) => topic !== current);
  const due = pool.filter((topic) => isMissed(record, topic) && (waitsUntil.get(topic) ?? 0) <= count);
  if (due.length && !wasReturn) {
    const recent = due.filter((topic) => waitsUntil.has(topic));
    return recent.sort((a, b) => waitsUntil.get(a) - waitsUntil.get(b))[0] ?? anyOf(due);
  }
  pool = preferring(pool, (topic) => !isMissed(record, topic));
  const fewest = Math.min(...pool.map((topic) => historyOf(record, topic).shown));
  pool = pool.filter((topic) => historyOf(record, topic).shown === fewest);
  return anyOf(preferring(pool, (topic) => topic.lesson !== current?.lesson));
}

// Null if its script can't be had.
async function variantsOf({ name }) {
  if (!loaded.get(name)) {
    const script = html("script", { src: new URL(`${name}.js`, FOLDER) });
    await new Promise((done) => document.head.append(Object.assign(script, { onload: done, onerror: done })));
    loaded.set(name, script.variants);
    script.remove();
  }
  return loaded.get(name) ?? null;
}

function answered(topic, isRight) {
  const wasMissed = isMissed(readRecord(), topic);
  recordAnswer(topic, isRight);
  panel.update();
  waitsUntil.set(topic, isRight ? Infinity : count + QUESTIONS_BETWEEN);
  if (!isRight) return "One like it will come back soon.";
  if (isMissed(readRecord(), topic)) return isRecordKept() ? "One like it will come back on your next visit, to check that you still know it." : "";
  return wasMissed ? "You missed this before, and now it is off your list." : "";
}

function show(parts, takesFocus) {
  stage.replaceChildren(...parts);
  panel.update();
  if (!takesFocus) return;
  stage.firstChild.focus({ preventScroll: true });
  stage.scrollIntoView({ block: "nearest" });
  stage.firstChild.scrollIntoView({ block: "nearest" });
}

async function ask(topic, { takesFocus = true } = {}) {
  const request = (latestRequest = {});
  const variants = topic && (await variantsOf(topic));
  if (request !== latestRequest) return;
  const notice = (words) => html("p", { tabindex: -1 }, words);
  const next = button("Next question", () => ask(nextTopic()));
  const isRepeat = topic === current;
  current = topic;
  if (!topic) return show([notice("Choose at least one lesson, under “Your lessons and progress”.")], takesFocus);
  if (!variants) {
    const again = button("Try again", () => ask(topic));
    const buttons = html("div", { class: "practice-buttons" }, again, next);
    return show([notice("The question could not be loaded. Check your connection."), buttons], takesFocus);
  }
  count += 1;
  wasReturn = isMissed(readRecord(), topic);
  // It waits for the next visit unless it is missed now. Asking for another puts nothing off.
  if (!isRepeat) waitsUntil.set(topic, Infinity);
  show(card({
    title: `Question ${count}${wasReturn && !isRepeat ? " · like one that you missed" : ""}`,
    topic,
    variant: takeVariant(topic, variants),
    answered: (isRight) => answered(topic, isRight),
    buttons: [button("Another like this", () => ask(topic)), next],
  }), takesFocus);
}

function start() {
  [count, current, wasReturn] = [0, null, false];
  waitsUntil.clear();
  ask(nextTopic(), { takesFocus: false });
}

function keepToLessons() {
  panel.update();
  if (!current || readRecord().off.has(current.lesson.id)) ask(nextTopic(), { takesFocus: false });
}

const panel = progress(lessons, { chosen: keepToLessons, forgotten: start });
const advice = "If you miss a question, one like it comes back soon, and again on your next visit, until you get it right.";
root.append(html("p", {}, advice), panel.element, stage);
panel.update();
addEventListener("storage", panel.update);
addEventListener("pageshow", panel.update);
start();

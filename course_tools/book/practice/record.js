// The reader's record. It is read afresh for every change, since another tab may have changed it.
const KEY = `practice ${new URL(".", location).pathname}`; // one host may serve several books
const VISIT = `${Date.now()} ${Math.random()}`;

// `off` lists the lessons that the reader has not had.
function readRecord() {
  try {
    const { topics, off } = JSON.parse(kept.get(KEY));
    return { topics: new Map(topics), off: new Set(off) };
  } catch {
    return { topics: new Map(), off: new Set() };
  }
}

function changeRecord(change) {
  const record = readRecord();
  change(record);
  kept.set(KEY, JSON.stringify({ topics: [...record.topics], off: [...record.off] }));
}

// `seen` lists variants, the latest last. `missed` is the visit of a miss that is not yet made good.
const historyOf = (record, topic) => ({ shown: 0, tried: 0, right: 0, seen: [], missed: null, ...record.topics.get(topic.name) });

function changeHistory(topic, change) {
  changeRecord((record) => {
    const history = historyOf(record, topic);
    change(history);
    record.topics.set(topic.name, history);
  });
}

const anyOf = (items) => items[Math.floor(Math.random() * items.length)];

// One that the reader has not seen, or else the one that they saw longest ago.
function takeVariant(topic, variants) {
  let chosen;
  changeHistory(topic, (history) => {
    const seen = history.seen.filter((index) => index < variants.length);
    chosen = anyOf([...variants.keys()].filter((index) => !seen.includes(index))) ?? seen[0];
    history.seen = [...seen.filter((index) => index !== chosen), chosen];
    history.shown += 1;
  });
  return variants[chosen];
}

// Right just after reading the solution proves little, so only a later visit makes a miss good.
function recordAnswer(topic, isRight) {
  changeHistory(topic, (history) => {
    history.tried += 1;
    history.right += Number(isRight);
    if (!isRight) history.missed = VISIT;
    else if (history.missed !== VISIT) history.missed = null;
  });
}

const forgetRecord = () => kept.set(KEY, null);
const isRecordKept = () => !kept.unsaved.has(KEY);

// Painters: each turns one kind of mark into SVG elements, given a panel's scales X and Y.
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const item = (value, i) => (Array.isArray(value) ? value[i] : value);
// The dark theme lifts every colour towards white.
const tint = (colour = "currentColor") => `color-mix(in srgb, ${colour}, white var(--cu-lift))`;
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "13px system-ui, sans-serif";
const widthOf = (words) => ruler.measureText(words).width;
const NODE_HEIGHT = 30;
const nodeWidth = (words) => widthOf(words) + 22;

// Calls `paint` for each item that has all its coordinates, which it gets in pixels.
function each(mark, { X, Y }, names, paint) {
  return mark[names[0]].flatMap((_, i) => {
    if (names.some((name) => mark[name][i] == null)) return [];
    const made = paint(...names.map((name) => (name[0] === "x" ? X : Y)(mark[name][i])), i);
    if (!Array.isArray(mark.colour)) return made;
    return svg("g", { style: `color:${tint(mark.colour[i])}` }, ...[made].flat());
  });
}
const ENDS = ["x0", "y0", "x1", "y1"];
const stroke = (x1, y1, x2, y2) => svg("line", { x1, y1, x2, y2 });
const dot = (cx, cy, r) => svg("circle", { cx, cy, r });
const box = (x0, y0, x1, y1, rx) =>
  svg("rect", {
    x: Math.min(x0, x1), y: Math.min(y0, y1), width: Math.abs(x1 - x0), height: Math.abs(y1 - y0), rx,
  });
const trace = (mark, { X, Y }) =>
  mark.x.flatMap((x, i) => (x == null || mark.y[i] == null ? [] : `${X(x)},${Y(mark.y[i])}`)).join(" ");

// How far from a node's centre an arrow in the direction (ux, uy) is clear of it.
function clearance(x, y, ux, uy, { X, Y, marks }) {
  for (const mark of marks.filter(({ kind }) => kind === "nodes")) {
    const i = mark.x.findIndex((at, j) => Math.hypot(X(at) - x, Y(mark.y[j]) - y) < 2);
    if (i < 0) continue;
    const across = nodeWidth(item(mark.words, i)) / 2 / Math.abs(ux);
    return Math.min(across, NODE_HEIGHT / 2 / Math.abs(uy)) + 4;
  }
  return 0;
}

function arrow(mark, view, x0, y0, x1, y1) {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < 1) return [];
  const [ux, uy] = [(x1 - x0) / length, (y1 - y0) / length];
  const start = mark.clear ? clearance(x0, y0, ux, uy, view) : 0;
  const end = length - (mark.clear ? clearance(x1, y1, ux, uy, view) : 0);
  const head = Math.min(10, end - start);
  const at = (along, aside = 0) => [x0 + along * ux - aside * uy, y0 + along * uy + aside * ux];
  const points = [at(end), at(end - head, 4.5), at(end - head, -4.5)].join(" ");
  return [stroke(...at(start), ...at(end - head)), svg("polygon", { points, stroke: "none" })];
}

function caption(mark, view, x, y, i) {
  const words = item(mark.words, i);
  let { anchor = "middle", dx = 0 } = mark;
  const width = mark.angle ? 0 : widthOf(words) * (mark.bold ? 1.1 : 1);
  // A label with no room beside its point changes sides, or the edge would push it onto the point.
  if (anchor === "start" && dx > 0 && x + dx + width > view.width) [anchor, dx] = ["end", -dx];
  else if (anchor === "end" && dx < 0 && x + dx < width) [anchor, dx] = ["start", -dx];
  const before = { start: 0, middle: width / 2, end: width }[anchor];
  x = Math.max(before, Math.min(x + dx, view.width - width + before));
  const transform = `translate(${x},${y - (mark.dy ?? 0)}) rotate(${mark.angle ?? 0})`;
  return svg("text", { transform, "text-anchor": anchor, "font-weight": mark.bold ? 600 : null }, words);
}

const PAINTERS = {
  points: (m, v) => each(m, v, ["x", "y"], (x, y) => dot(x, y, m.size ?? 3.5)),
  line: (m, v) => [svg("polyline", { points: trace(m, v), fill: "none" })],
  polygon: (m, v) => [svg("polygon", { points: trace(m, v) })],
  hline: (m, v) => each(m, v, ["y"], (y) => stroke(0, y, v.width, y)),
  vline: (m, v) => each(m, v, ["x"], (x) => stroke(x, 0, x, v.height)),
  segments: (m, v) => each(m, v, ENDS, stroke),
  arrows: (m, v) => each(m, v, ENDS, (...ends) => arrow(m, v, ...ends)),
  rectangles: (m, v) => each(m, v, ENDS, (x0, y0, x1, y1) => box(x0, y0, x1, y1)),
  // Square on the screen, whatever the axes' units, and on the side that the line leaves free.
  squares: (m, v) =>
    each(m, v, ["x", "y0", "y1"], (x, y0, y1) => box(x, y0, x + (m.rising ? 1 : -1) * (y0 - y1), y1)),
  intervals: (m, v) =>
    each(m, v, ["x0", "x1", "x", "y"], (x0, x1, x, y) => [stroke(x0, y, x1, y), dot(x, y, m.size ?? 0)]),
  text: (m, v) => each(m, v, ["x", "y"], (x, y, i) => caption(m, v, x, y, i)),
  nodes: (m, v) =>
    each(m, v, ["x", "y"], (x, y, i) => {
      const [across, up] = [nodeWidth(item(m.words, i)) / 2, NODE_HEIGHT / 2];
      const outline = box(x - across, y - up, x + across, y + up, m.boxed ? 1 : up);
      return [outline, svg("text", { x, y, "text-anchor": "middle" }, item(m.words, i))];
    }),
};
const AREAS = ["polygon", "rectangles", "squares", "nodes"];

function styled(mark, children) {
  const area = AREAS.includes(mark.kind);
  const dots = mark.kind === "points";
  const opacity = mark.opacity ?? (area ? 0.16 : dots ? 0.75 : 1);
  const outline = mark.kind === "nodes" ? 1 : Math.min(1, opacity * 3);
  return svg("g", {
    class: `cu-mark-${mark.kind}`,
    style: `color:${tint(item(mark.colour, 0))}`,
    "fill-opacity": mark.hollow ? 0 : opacity,
    "stroke-opacity": area ? outline : opacity,
    "stroke-width": mark.width ?? (dots ? (mark.hollow ? 1.5 : 0) : area ? 1 : 2),
    "stroke-dasharray": mark.dashed ? "5 5" : null,
  }, ...children);
}
const paintMark = (mark, view) => styled(mark, PAINTERS[mark.kind](mark, view));

function legendKey(mark) {
  const area = AREAS.includes(mark.kind);
  const shape = area ? box(4, 1, 16, 13) : mark.kind === "points" ? dot(10, 7, 4) : stroke(1, 7, 19, 7);
  const key = svg("svg", { width: 20, height: 14, "aria-hidden": true }, styled(area ? mark : { ...mark, opacity: 1 }, [shape]));
  return html("span", {}, key, mark.label);
}

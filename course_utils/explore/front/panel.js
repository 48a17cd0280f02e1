// One panel: its axes, its marks, and the dragging that moves sliders.
function scale({ low, high }, from, to) {
  const place = (value) => Math.round((from + ((value - low) / (high - low)) * (to - from)) * 10) / 10;
  place.invert = (pixel) => low + ((pixel - from) / (to - from)) * (high - low);
  return place;
}

function shortened(words, room) {
  let kept = words;
  while (kept.length > 1 && widthOf(kept) > room) kept = kept.slice(0, -1);
  return kept === words ? words : `${kept.slice(0, -1)}…`;
}

function measure({ x, y, height: asked, equal }, width, tallest) {
  const widest = Math.max(0, ...y.ticks.map(([, words]) => widthOf(words)));
  let left = widest ? Math.min(widest + 12, width * 0.4) : 2;
  let right = width - (x.ticks.length ? 12 : 2);
  const height = asked ?? Math.round(Math.max(240, Math.min(width * (equal ? 1 : 0.85), tallest)));
  let [top, bottom] = [6, height - (x.ticks.length ? 22 : 2)];
  if (equal) {
    const shape = Math.abs((x.high - x.low) / (y.high - y.low));
    const spare = (right - left - (bottom - top) * shape) / 2;
    if (spare > 0) [left, right] = [left + spare, right - spare];
    else [top, bottom] = [top - spare / shape, bottom + spare / shape];
  }
  return { width, height, left, right, top, bottom, X: scale(x, left, right), Y: scale(y, bottom, top) };
}

function paintAxes({ x, y }, { X, Y, left, right, top, bottom, width }) {
  const widest = Math.max(...x.ticks.map(([, words]) => widthOf(words)));
  const gap = x.ticks.length > 1 ? Math.abs(X(x.ticks[1][0]) - X(x.ticks[0][0])) : width;
  const every = x.named ? 1 : Math.ceil((widest + 10) / gap);
  const zero = Math.max(0, x.ticks.findIndex(([at]) => at === 0)); // which thinning must keep
  const across = x.ticks.filter((_, i) => (i - zero) % every === 0).flatMap(([at, words]) => [
    stroke(X(at), top, X(at), bottom),
    svg("text", {
      x: Math.min(X(at), width - widthOf(words) / 2), y: bottom + 13, "text-anchor": "middle",
    }, x.named ? shortened(words, gap) : words),
  ]);
  const up = y.ticks.flatMap(([at, words]) => [
    ...(y.named ? [] : [stroke(left, Y(at), right, Y(at))]),
    svg("text", { x: left - 7, y: Y(at), "text-anchor": "end" }, shortened(words, left - 8)),
  ]);
  return svg("g", { class: "cu-axes" }, ...across, ...up);
}

function onDrag(node, begin) {
  let start;
  node.onpointerdown = (down) => {
    start = down;
    node.setPointerCapture(down.pointerId);
    node.onpointermove = begin(down);
  };
  node.onpointercancel = () => node.onpointermove?.(start); // the finger was scrolling the page
  node.onlostpointercapture = () => (node.onpointermove = null);
}

class Panel {
  constructor(controls) {
    this.controls = controls;
    this.picture = svg("svg", { "aria-hidden": true });
    this.grip = html("button", { class: "cu-handle", type: "button", hidden: "" });
    this.plot = html("div", { class: "cu-plot" }, this.picture, this.grip);
    this.above = html("div", { class: "cu-y-label" });
    this.below = html("div", { class: "cu-x-label" });
    this.node = html("div", { class: "cu-panel" }, this.above, this.plot, this.below);
  }

  // Axes are redrawn only when they or the width change, and a mark only when it is a new one.
  paint(layout, marks, width, tallest) {
    if (layout !== this.layout || width !== this.view.width) this.lay(layout, width, tallest);
    const view = { ...this.view, marks };
    const hasNodes = marks.some(({ kind }) => kind === "nodes");
    const words = ({ kind }) => kind === "text" || kind === "nodes";
    for (const [layer, wanted] of [
      [this.shapes, marks.filter((mark) => !words(mark))],
      [this.words, marks.filter(words)],
    ]) {
      wanted.forEach((mark, i) => {
        const old = layer.children[i];
        if (old?.mark === mark && !hasNodes) return;
        const made = Object.assign(paintMark(mark, view), { mark });
        if (old) old.replaceWith(made);
        else layer.append(made);
      });
      while (layer.children.length > wanted.length) layer.lastChild.remove();
    }
    if (layout.handle) {
      this.grip.style.left = `${(100 * view.X(this.controls.value(layout.handle.x))) / width}%`;
      this.grip.style.top = `${(100 * view.Y(this.controls.value(layout.handle.y))) / view.height}%`;
    }
  }

  lay(layout, width, tallest) {
    this.layout = layout;
    const { left, right, top, bottom, height } = (this.view = measure(layout, width, tallest));
    const [x, y, w, h] = layout.x.ticks.length
      ? [left, top, right - left, bottom - top]
      : [0, 0, width, height];
    // A nested <svg> clips what it holds.
    this.shapes = svg("svg", { x, y, width: w, height: h, viewBox: [x, y, w, h].join(" ") });
    this.words = svg("g");
    this.picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.picture.replaceChildren(paintAxes(layout, this.view), this.shapes, this.words);
    this.above.textContent = layout.y.label;
    this.below.textContent = layout.x.label;
    this.below.style.paddingLeft = layout.equal ? 0 : `${left}px`;
    this.grip.hidden = !layout.handle;
    if (layout.handle) this.hold(layout.handle);
    if (layout.turns) this.turn(...layout.turns);
  }

  hold({ label, x, y }) {
    const { controls, grip } = this;
    grip.setAttribute("aria-label", `${label}: drag it, or use the arrow keys`);
    onDrag(grip, () => (event) => {
      const frame = this.picture.getBoundingClientRect();
      const zoom = this.view.width / frame.width;
      controls.move({
        [x]: controls.nearest(x, this.view.X.invert((event.clientX - frame.left) * zoom)),
        [y]: controls.nearest(y, this.view.Y.invert((event.clientY - frame.top) * zoom)),
      });
    });
    grip.onkeydown = (event) => {
      const moves = { ArrowLeft: [x, -2], ArrowRight: [x, 2], ArrowDown: [y, -2], ArrowUp: [y, 2] };
      if (!moves[event.key]) return;
      const [name, steps] = moves[event.key];
      event.preventDefault();
      controls.move({ [name]: controls.at(name) + steps * (event.shiftKey ? 5 : 1) });
    };
  }

  turn(across, down) {
    const { controls } = this;
    this.plot.classList.add("cu-turns");
    onDrag(this.plot, (start) => {
      const [round, up, steps] = [controls.at(across), controls.at(down), controls.count(across) - 1];
      return (event) => {
        const turned = round + Math.round((event.clientX - start.clientX) / 4);
        controls.move({
          [across]: ((turned % steps) + steps) % steps,
          [down]: up + Math.round((event.clientY - start.clientY) / 4),
        });
      };
    });
  }
}

function live({ turn, tilt, residuals }, { points, corners, height, pixels, axes, numbers, words }, width) {
  const [sin, cos, rise, level] = [turn, tilt].flatMap((d) => [Math.sin, Math.cos].map((f) => f((d * Math.PI) / 180)));
  const depth = (a, b) => a * sin + b * cos;
  // Pixels to a unit of the box, across and up: as many as leave room for the labels at any turn.
  const wide = Math.min((width - 64) / 2 / Math.SQRT2, 165);
  const tall = Math.min(1.25 * wide, (pixels - 84) / 2 / (height * level + Math.SQRT2 * rise));
  const project = ([a, b, up]) => [wide * (a * cos - b * sin), tall * (up * level + depth(a, b) * rise)];
  const flat = (places) => {
    const seen = places.map(project);
    return { x: seen.map(([x]) => (2 * (x + 10)) / width), y: seen.map(([, y]) => (2 * (y + 16)) / pixels) };
  };
  const joined = (pairs, style) => {
    const [from, to] = [0, 1].map((end) => flat(pairs.map((pair) => pair[end])));
    return { kind: "segments", x0: from.x, y0: from.y, x1: to.x, y1: to.y, width: 1, ...style };
  };
  const between = (from, to, at) => from + ((to - from) * (at + 1)) / 2;
  const surface = (a, b) => [a, b, between(between(corners[0], corners[1], a), between(corners[2], corners[3], a), b)];
  const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

  // The floor's two near edges carry the predictors' scales, and the leftmost upright the outcome's.
  const near = [cos >= 0 ? -1 : 1, sin >= 0 ? -1 : 1];
  const scales = [0, 1].flatMap((i) => {
    const onEdge = (along) => (i ? [near[i], along, -height] : [along, near[i], -height]);
    const [dx, dy] = project(i ? [0, 1, 0] : [1, 0, 0]);
    const length = 2 * Math.hypot(dx, dy);
    if (length < 60) return [];
    const { at, ticks, label, name } = axes[i];
    const crowding = Math.ceil((ticks.length * (widthOf(ticks.at(-1)) + 12)) / length);
    const few = (list) => list.filter((_, j) => j % crowding === 0);
    const angle = Math.atan(dy / dx);
    const side = Math.abs(dx) < 1 ? Math.sign(project(onEdge(0))[0] * angle) : 1;
    const away = (far) => ({ dx: side * far * Math.sin(angle), dy: -side * far * Math.cos(angle) });
    const lines = [[label], label.split(/ (?=\()/)].find((parts) => parts.every((part) => widthOf(part) < length)) ?? [name];
    return [
      { kind: "text", ...flat(few(at).map((along) => onEdge(along))), words: few(ticks), ...away(14), colour: GREY },
      ...lines.map((words, j) => ({
        kind: "text", ...flat([onEdge(0)]), words, ...away(34 + 14 * j), angle: (-angle * 180) / Math.PI, bold: !j,
      })),
    ];
  });
  const [leftmost] = SQUARE.toSorted((p, q) => project([...p, 0])[0] - project([...q, 0])[0] || depth(...p) - depth(...q));
  if (level > 0.4) {
    scales.push(
      { kind: "text", ...flat(axes[2].at.map((up) => [...leftmost, up])), words: axes[2].ticks, anchor: "end", dx: -5, colour: GREY },
      { kind: "text", ...flat([[...leftmost, height]]), words: axes[2].label, anchor: "start", dx: -30, dy: 16, bold: true },
    );
  }
  const ruled = (place) => [
    ...axes[0].at.map((a) => [place(a, -1), place(a, 1)]),
    ...axes[1].at.map((b) => [place(-1, b), place(1, b)]),
  ];
  const room = [
    { kind: "polygon", ...flat(SQUARE.map((p) => [...p, -height])), colour: GREY, opacity: 0.08 },
    joined(ruled((a, b) => [a, b, -height]), { colour: GREY, opacity: 0.25 }),
    joined(SQUARE.map((p) => [[...p, -height], surface(...p)]), { colour: GREY, opacity: 0.5, dashed: true }),
    joined([[[...leftmost, -height], [...leftmost, height]]], { colour: GREY }),
  ];
  const sheet = [
    { kind: "polygon", ...flat(SQUARE.map((p) => surface(...p))), colour: GREY, opacity: 0.25, label: "Fitted values" },
    joined(ruled(surface), { opacity: 0.35 }),
  ];

  const all = points[0].map((a, i) => [a, points[1][i], points[2][i]]);
  const [above, below] = [[true, BLUE], [false, VERMILION]].map(([isAbove, colour]) => {
    const side = all.filter(([a, b, up]) => up >= surface(a, b)[2] === isAbove);
    return [
      joined(residuals ? side.map((p) => [p, surface(p[0], p[1])]) : [], { colour, width: all.length > 100 ? 0.7 : 1.5 }),
      { kind: "points", ...flat(side), colour, opacity: 0.9, size: all.length > 100 ? 2.5 : 4 },
    ];
  });
  // Whatever is on the far side of the surface is drawn first, and seen through it.
  const [slopeA, slopeB] = [surface(1, 0), surface(0, 1)].map((p) => p[2] - surface(0, 0)[2]);
  const [far, close] = rise + level * depth(slopeA, slopeB) >= 0 ? [below, above] : [above, below];
  return { marks: [[...room, ...far, ...sheet, ...close, ...scales]], numbers, words };
}

function live({ turn, tilt, residuals }, { points, corners, height, axes, numbers, words }) {
  const [sin, cos, rise, level] = [turn, tilt].flatMap((d) => [Math.sin, Math.cos].map((f) => f((d * Math.PI) / 180)));
  const depth = (a, b) => a * sin + b * cos;
  const project = ([a, b, up]) => [a * cos - b * sin, up * level + depth(a, b) * rise];
  const flat = (places) => {
    const seen = places.map(project);
    return { x: seen.map(([x]) => x), y: seen.map(([, y]) => y) };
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
    const length = Math.hypot(dx, dy);
    if (length < 0.35) return [];
    const { at, ticks, label } = axes[i];
    const crowding = Math.ceil((ticks.length * (widthOf(ticks.at(-1)) + 12)) / (200 * length));
    const few = (list) => list.filter((_, j) => j % crowding === 0);
    const angle = Math.atan(dy / dx);
    const side = Math.abs(dx) < 0.01 ? Math.sign(project(onEdge(0))[0] * angle) : 1;
    const away = (pixels) => ({ dx: side * pixels * Math.sin(angle), dy: -side * pixels * Math.cos(angle) });
    return [
      { kind: "text", ...flat(few(at).map((along) => onEdge(along))), words: few(ticks), ...away(14), colour: GREY },
      { kind: "text", ...flat([onEdge(0)]), words: label, ...away(34), angle: (-angle * 180) / Math.PI, bold: true },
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
  const [above, below] = [[true, BLUE, "Above the fit"], [false, VERMILION, "Below it"]].map(([isAbove, colour, label]) => {
    const side = all.filter(([a, b, up]) => up >= surface(a, b)[2] === isAbove);
    return [
      joined(residuals ? side.map((p) => [p, surface(p[0], p[1])]) : [], { colour, width: all.length > 100 ? 0.7 : 1.5 }),
      { kind: "points", ...flat(side), colour, label, opacity: 0.9, size: all.length > 100 ? 2.5 : 4 },
    ];
  });
  // Whatever is on the far side of the surface is drawn first, and seen through it.
  const [slopeA, slopeB] = [surface(1, 0), surface(0, 1)].map((p) => p[2] - surface(0, 0)[2]);
  const [far, close] = rise + level * depth(slopeA, slopeB) >= 0 ? [below, above] : [above, below];
  return { marks: [[...room, ...far, ...sheet, ...close, ...scales]], numbers, words };
}

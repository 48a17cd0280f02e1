function live({ x, y }, { names, across, moments }) {
  const { n, xx, xy } = moments;
  const [dx, dy, weight] = [x - moments.x, y - moments.y, n / (n + 1)];
  const before = xy / xx;
  const slope = (xy + weight * dx * dy) / (xx + weight * dx ** 2);
  const height = (at) => moments.y + dy / (n + 1) + slope * (at - moments.x - dx / (n + 1));
  const farOut = Math.abs(dx) > Math.sqrt(xx / n);
  const offLine = Math.abs(dy - before * dx) > Math.sqrt(leastError(moments) / n);
  let verdict = "The point is close to the line that the others make, so it changes little.";
  if (offLine && !farOut) verdict = `Near the mean ${names[0]}, the point shifts the line more than it tilts it.`;
  if (offLine && farOut) verdict = `Far from the mean ${names[0]} and off the line, the point tilts the line towards itself.`;
  return {
    marks: [[
      { kind: "segments", x0: [x], y0: [y], x1: [x], y1: [height(x)], colour: VERMILION, width: 1.5 },
      straight(across, height, { colour: BLUE, label: "Line with it" }),
      { kind: "points", x: [x], y: [y], size: 7, opacity: 1, colour: VERMILION, label: "The extra point: drag it" },
    ]],
    numbers: [["Slope with the point", number(slope)], ["Slope without it", number(before)]],
    words: `Fitted ${names[1]} = ${equation(height(0), slope, names[0])}\n${verdict}`,
  };
}

function live(values, { name, levels, across, pivot, moments }) {
  const { intercept, slope, intercept_offset: lift, slope_offset: tilt } = values;
  const first = (at) => intercept + slope * (at - pivot);
  const parallel = (at) => first(at) + lift;
  const second = (at) => parallel(at) + tilt * (at - pivot);
  const sum = squaredError(moments[0], first, slope) + squaredError(moments[1], second, slope + tilt);
  const least = leastError(moments[0]) + leastError(moments[1]);
  const far = moments[1].x + 1.5 * Math.sqrt(moments[1].xx / moments[1].n);
  const offset = (x, from, to, words) => from === to ? [] : [
    { kind: "arrows", x0: [x], y0: [from], x1: [x], y1: [to] },
    { kind: "text", x: [x], y: [(from + to) / 2], words, anchor: "start", dx: 8 },
  ];
  const near = Math.max(pivot, across[0] + 0.008 * (across[1] - across[0]));
  let verdict = "With both offsets at zero, the two groups share one line.";
  if (lift) verdict = "With no offset in slope, the lines are parallel.";
  if (tilt) verdict = "The slopes differ: that is an interaction.";
  if (sum - least < 1e-7 * (moments[0].yy + moments[1].yy)) verdict = "This is the least-squares fit.";
  return {
    marks: [[
      ...(tilt ? [straight(across, parallel, { colour: VERMILION, width: 1, dashed: true })] : []),
      straight(across, first, { colour: BLUE, width: 3, label: `${levels[0]} (baseline)` }),
      straight(across, second, { colour: VERMILION, width: 3, dashed: !lift && !tilt, label: levels[1] }),
      ...offset(near, first(near), parallel(near), `offset in ${pivot ? "height" : "intercept"}`),
      ...offset(far, parallel(far), second(far), "from the offset in slope"),
    ]],
    numbers: [
      [`${levels[0]} line`, equation(first(0), slope, name)],
      [`${levels[1]} line`, equation(second(0), slope + tilt, name)],
    ],
    words: `${verdict}\nSum of squared residuals: ${number(sum, 4)}. Least possible: ${number(least, 4)}.`,
  };
}

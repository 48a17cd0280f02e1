function live({ intercept, slope, squares }, { names, x, y, across, pivot, moments }) {
  const height = (at) => intercept + slope * (at - pivot);
  const fitted = x.map(height);
  const sum = squaredError(moments, height, slope);
  const least = leastError(moments);
  const isBest = sum - least < 1e-8 * moments.yy;
  const colour = isBest ? BLUE : VERMILION;
  const excess = least > 0 ? `${number((100 * (sum - least)) / least, 2)}% ` : "";
  const verdict = isBest
    ? "This is the least-squares line: any change makes the sum larger."
    : `The sum is ${excess}above the least possible.`;
  const picture = [
    { kind: "squares", x: squares ? x : [], y0: y, y1: fitted, rising: slope >= 0, colour, opacity: 0.12, label: squares && "Squared residuals" },
    { kind: "segments", x0: x, y0: y, x1: x, y1: fitted, colour, width: 1.5, label: "Residuals" },
    straight(across, height, { label: "Your line" }),
    { kind: "points", x, y, opacity: 0.9 },
  ];
  const gauge = { kind: "rectangles", x0: [0, 0], x1: [sum, least], y0: [-0.32, 0.68], y1: [0.32, 1.32], colour: [colour, BLUE], opacity: 0.85 };
  return {
    marks: [picture, [gauge]],
    numbers: [["Sum of squared residuals", number(sum, 4)], ["Least possible", number(least, 4)]],
    words: `Fitted ${names[1]} = ${equation(height(0), slope, names[0])}\n${verdict}`,
  };
}

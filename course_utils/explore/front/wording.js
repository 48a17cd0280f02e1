// Numbers and equations for the readouts that are worked out in the browser.
function number(value, digits = 3) {
  const whole = Math.abs(value) >= 10 ** (digits - 1);
  const options = whole
    ? { maximumSignificantDigits: Math.min(9, Math.floor(Math.log10(Math.abs(value))) + 1) }
    : { minimumSignificantDigits: digits, maximumSignificantDigits: digits };
  return value ? value.toLocaleString("en-GB", options).replace("-", "−") : "0";
}
const plus = (value) => `${value < 0 ? "−" : "+"} ${number(Math.abs(value))}`;
const equation = (intercept, slope, x) => `${number(intercept)} ${plus(slope)} × ${x}`;

// A straight line right across an axis, which is given as [low, high].
const straight = (across, height, style) => ({ kind: "line", x: across, y: across.map(height), width: 2.5, ...style });

// The sum of squared residuals from a line, given the data's `moments`.
function squaredError({ n, x, y, xx, xy, yy }, height, slope) {
  const sum = yy - 2 * slope * xy + slope ** 2 * xx + n * (y - height(x)) ** 2;
  return sum > 1e-10 * yy ? sum : 0;
}
const leastError = (moments) => squaredError(moments, () => moments.y, moments.xy / moments.xx);

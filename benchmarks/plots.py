"""Time a six-panel plot with bands, from the data to a saved PNG, beside seaborn's lmplot.

Run: python benchmarks/plots.py
"""

import io
import statistics
import time
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

import course_utils as cu


def simulate(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    x, group = random.normal(50, 10, rows), random.integers(6, size=rows)
    y = 2 * x + group * x / 5 + random.normal(0, 15, rows)
    return pd.DataFrame({"y": y, "x": x, "g": pd.Categorical.from_codes(group, list("abcdef"))})


def ours(data: pd.DataFrame) -> None:
    cu.plot_model(cu.lm("y ~ x * g", data), col="g").savefig(io.BytesIO(), dpi=100)


def lmplot(data: pd.DataFrame) -> None:
    # Panels of our size, so that both write about as many pixels.
    grid = sns.lmplot(data, x="x", y="y", col="g", col_wrap=3, height=2.3, aspect=1.05)
    grid.figure.savefig(io.BytesIO(), dpi=100)
    plt.close(grid.figure)


def milliseconds(plot: Callable[[pd.DataFrame], None], data: pd.DataFrame) -> float:
    start = time.process_time()
    plot(data)
    return 1000 * (time.process_time() - start)


def main() -> None:
    plt.switch_backend("agg")
    for plot in (ours, lmplot):
        plot(simulate(100))  # imports and font caches
    print(f"{'rows':>10} {'plot_model':>11} {'lmplot':>9} {'ratio':>6}   (median CPU ms)")
    for rows, repeats in ((600, 9), (6_000, 5), (100_000, 3)):
        data = simulate(rows)
        pairs = [(milliseconds(ours, data), milliseconds(lmplot, data)) for _ in range(repeats)]
        mine, theirs = map(statistics.median, zip(*pairs, strict=True))
        print(f"{rows:>10,} {mine:>11,.0f} {theirs:>9,.0f} {theirs / mine:>5.1f}x")
    print(f"{1_000_000:>10,} {milliseconds(ours, simulate(1_000_000)):>11,.0f}")


if __name__ == "__main__":
    main()

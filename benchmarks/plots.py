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


def lmplot(data: pd.DataFrame, height: float = 5) -> None:
    grid = sns.lmplot(data, x="x", y="y", col="g", col_wrap=3, height=height)
    grid.figure.savefig(io.BytesIO(), dpi=100)
    plt.close(grid.figure)


def small_lmplot(data: pd.DataFrame) -> None:
    """With panels of our size in place of its default, so that it writes as few pixels."""
    lmplot(data, height=2.3)


def milliseconds(plot: Callable[[pd.DataFrame], None], data: pd.DataFrame) -> float:
    start = time.process_time()
    plot(data)
    return 1000 * (time.process_time() - start)


def main() -> None:
    plt.switch_backend("agg")
    plots = (ours, lmplot, small_lmplot)
    for plot in plots:
        plot(simulate(100))  # imports and font caches
    print("Median CPU milliseconds, and how many times ours")
    print(f"{'rows':>10} {'plot_model':>11} {'lmplot':>15} {'small lmplot':>15}")
    for rows, repeats in ((600, 9), (6_000, 5), (100_000, 3)):
        data = simulate(rows)
        rounds = [[milliseconds(plot, data) for plot in plots] for _ in range(repeats)]
        mine, *peers = map(statistics.median, zip(*rounds, strict=True))
        print(f"{rows:>10,} {mine:>11,.0f}", *(f"{t:>8,.0f} {t / mine:>5.1f}x" for t in peers))
    print(f"{1_000_000:>10,} {milliseconds(ours, simulate(1_000_000)):>11,.0f}")


if __name__ == "__main__":
    main()

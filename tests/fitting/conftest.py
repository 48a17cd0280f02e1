import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def data():
    """Sixty rows: two numbers, a count, a category of three and a true/false column."""
    random = np.random.default_rng(1)
    x, g = random.uniform(1, 9, 60), np.tile(["a", "b", "c"], 20)
    return pd.DataFrame(
        {
            "y": 20 + x + 3 * (g == "b") + random.normal(size=60),
            "x": x,
            "age": random.integers(20, 60, 60),
            "k": np.repeat([1, 2, 3, 4], 15),
            "g": g,
            "flag": np.tile([True, False], 30),
        }
    )

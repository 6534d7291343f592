"""Times vectorised numpy on 20,000 rolls of each third-edition Earthdawn step from 4 to 40."""

import json
import time

import numpy as np
from numpy.typing import NDArray

ROLLS = 20_000
RUNS = 20
LADDER = [[6], [8], [10], [12], [6, 6], [8, 6], [8, 8], [10, 8], [10, 10], [12, 10], [12, 12]]


def dice(step: int) -> list[int]:
    return LADDER[step - 4] if step < 15 else [12, *dice(step - 7)]


def exploding(random: np.random.Generator, sides: int, rolls: int) -> NDArray[np.int32]:
    totals = random.integers(1, sides + 1, rolls, dtype=np.int32)
    again = np.flatnonzero(totals == sides)
    if again.size:
        totals[again] += exploding(random, sides, again.size)
    return totals


def counts(random: np.random.Generator, step: int) -> NDArray[np.intp]:
    return np.bincount(sum(exploding(random, sides, ROLLS) for sides in dice(step)))


if __name__ == "__main__":
    times = []
    for seed in range(RUNS):
        start = time.perf_counter()
        random = np.random.default_rng(seed)
        table = [counts(random, step) for step in range(4, 41)]
        times.append((time.perf_counter() - start) * 1e3)
    means = [float(row @ np.arange(row.size)) / ROLLS for row in table]
    print(json.dumps({"ms": min(times), "means": means}))

"""Times Dyceum once on the program in the named file."""

import json
import sys
import time
import warnings
from pathlib import Path

from dyceum import anydice

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    source = Path(sys.argv[1]).read_text()
    start = time.perf_counter()
    outputs = anydice.run(source)
    milliseconds = (time.perf_counter() - start) * 1e3
    print(json.dumps({"ms": milliseconds, "means": [float(counts.mean()) for _, counts in outputs]}))

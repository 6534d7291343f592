"""The page, on a slow phone."""

import timers
from results import Result, at_most, figure

MOST_KILOBYTES = 700


def first_visit() -> Result:
    visits = timers.run("node", timers.HERE / "first-visit.mjs")
    rows = [
        [
            f"`{it['tool']}`" + (f", with {it['needing']}" if "needing" in it else ""),
            *(figure(it[key] / 1000) for key in ("bytes", "paint", "answer", "controls")),
        ]
        for it in visits
    ]
    sizes = {it["tool"]: it["bytes"] / 1000 for it in visits if "needing" not in it}
    verdict = at_most("Gzip bytes to the first answer", MOST_KILOBYTES, " kB", sizes)
    headings = ["Tool", "Download, kB", "First screen, s", "First answer, s", "Controls, s"]
    return Result(headings, rows, [verdict])


def slider() -> Result:
    times = timers.run("node", timers.HERE / "slider.mjs")
    bare = times.pop("bare")
    rows = [[name, figure(time), figure(bare), figure(time / bare, "×")] for name, time in times.items()]
    verdict = at_most("A slider's step over a bare page's", 4, "×", {"": max(times.values()) / bare})
    return Result(["Where", "Step, ms", "Bare page, ms", "Over the bare page"], rows, [verdict])

"""Laying out a 40-vertex sprite, against a memcpy of the vertices and indices that it gives."""

from pathlib import Path

from bench.measure import BUILD, report, run_once

GOALS = {"simple": 10}


def run(scratch: Path) -> None:
    for line in run_once([BUILD / "bench" / "draw"]).output.splitlines():
        mode, draw, copy = line.split()
        report(
            f"{mode}, 40 vertices: time / memcpy of the output",
            float(draw) / float(copy),
            f"{draw} ns, {copy} ns",
            at_most=GOALS.get(mode),
        )

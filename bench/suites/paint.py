"""Painting beside Blender: a scan of many small islands, with a small and a large brush."""

import json
from itertools import product
from pathlib import Path

from bench.measure import BUILD, report, run_once, shared

BRUSHES = ["small", "large"]
BLENDER = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", "blender", "--factory-startup"]


def stroke_file(brush: str) -> Path:
    return shared(f"data/paint/pizza_scan.bench_{brush}.json")


def time_blender(model: Path, size: int, cuts: int, scratch: Path) -> list[dict[str, float]]:
    """One result for each brush, from one run, as Blender is slow to start and to subdivide."""
    strokes = [json.loads(stroke_file(brush).read_text())["strokes"][0] for brush in BRUSHES]
    both = scratch / "both.json"
    both.write_text(json.dumps({"version": 1, "strokes": strokes}))
    peer = ["--python", shared("peers/blender_paint.py"), "--", model, both]
    lines = run_once([*BLENDER, *peer, "--size", size, "--cuts", cuts]).output.splitlines()
    return [json.loads(line.partition(" ")[2]) for line in lines if line.startswith("RESULT ")]


def compare(name: str, ours_ms: float, blender_ms: float, goal: float) -> None:
    detail = f"{ours_ms:.1f} ms, Blender {blender_ms:.1f} ms"
    report(f"{name}, times as fast", blender_ms / ours_ms, detail, at_least=goal)


def run(scratch: Path) -> None:
    model = shared("data/paint/pizza_scan.glb")
    for cuts, size in product([0, 4], [2048, 4096]):
        for brush, blender in zip(BRUSHES, time_blender(model, size, cuts, scratch), strict=True):
            cost = run_once([BUILD / "bench/paint", model, stroke_file(brush), size, cuts])
            ours = json.loads(cost.output)
            case = f"{ours['triangles'] / 1000:.0f}k, {size}, {brush}"
            compare(f"{case}: painted region", ours["old_ms"], blender["stroke_ms"], 5)
            compare(f"{case}: new region", ours["new_ms"], blender["stroke_ms"], 1)
            if brush == "small":
                compare(f"{case}: first dab", ours["first_dab_ms"], blender["start_ms"], 1)
            parts = {part: ours[f"{part}_mb"] for part in ("mesh", "cache", "undo")}
            detail = ", ".join(f"{part} {megabytes:.0f}" for part, megabytes in parts.items())
            report(f"{case}: painter's MB", sum(parts.values()), detail)

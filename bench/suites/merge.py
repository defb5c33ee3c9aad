"""`sartor merge` against glTF-Transform as whole processes, and merging prepared parts in memory
against a memcpy of the output."""

import json
import statistics
from pathlib import Path

from bench.measure import BUILD, SARTOR, measure, report, run_once, shared

OUTFITS = ["kaykit-mixed", "fantasy-ranger", "hubs-hoodie"]


def outfit_arguments(name: str) -> list[str]:
    folder = shared("data/characters")
    words = json.loads((folder / "outfits.json").read_text())[name]
    return [word if word.startswith("--") else f"{folder}/{word}" for word in words]


def run(scratch: Path) -> None:
    peer = shared("peers/gltf_transform_outfit.mjs")
    speedups = []
    for name in OUTFITS:
        arguments = outfit_arguments(name)
        ours = measure([SARTOR, "merge", *arguments, "-o", scratch / "ours.glb"], runs=11)
        theirs = measure(["node", peer, scratch / "theirs.glb", *arguments], runs=3)
        speedups.append(theirs.seconds / ours.seconds)
        report(
            f"{name}: glTF-Transform's time / Sartor's",
            speedups[-1],
            f"{theirs.seconds * 1e3:.0f} ms, {ours.seconds * 1e3:.1f} ms",
        )
        report(
            f"{name}: Sartor's memory / glTF-Transform's",
            ours.megabytes / theirs.megabytes,
            f"{ours.megabytes:.0f} MB, {theirs.megabytes:.0f} MB",
            at_most=0.5,
        )
        figures = run_once([BUILD / "bench" / "remerge", *arguments]).output
        merging, copying, size, _ = map(float, figures.split())
        report(
            f"{name}: merging again / memcpy",
            merging / copying,
            f"{merging * 1e6:.0f} us, {copying * 1e6:.1f} us for {size / 1e3:.0f} kB",
            at_most=5,
        )
    report("geometric mean of the speed-ups", statistics.geometric_mean(speedups), at_least=10)

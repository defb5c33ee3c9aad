"""Random looks in memory, against Pillow's alpha_composite of the same layers on full canvases.
Both use one thread, start from decoded images, and must give the same pixels."""

import functools
import time
import zlib
from pathlib import Path

from PIL import Image

from bench.measure import BUILD, SARTOR, report, run_once, shared

# The wardrobe, its order, the number of looks and the goal.
CASES = [
    ("doll", "head,eyes,eyebrows,mouth,details,glasses,hair,earrings", 1000, 5),
    ("doll-cat", "body,fur,eyes,mouth,accessories", 100, None),
]


def pillow_seconds(wardrobe: Path, looks: list[list[str]]) -> float:
    names = {name for look in looks for name in look[1:]}
    images = {name: Image.open(wardrobe / name).convert("RGBA") for name in names}
    seconds = 0.0
    for checksum, *files in looks:
        start = time.perf_counter()
        picture = functools.reduce(Image.alpha_composite, (images[name] for name in files))
        seconds += time.perf_counter() - start
        if zlib.crc32(picture.tobytes()) != int(checksum):
            raise RuntimeError(f"Sartor and Pillow differ on {files}")
    return seconds


def run(scratch: Path) -> None:
    for name, order, count, goal in CASES:
        wardrobe = scratch / name
        wardrobe.mkdir()
        for slot in order.split(","):
            (wardrobe / slot).symlink_to(shared(f"data/sprites/{name}/{slot}"))
        run_once([SARTOR, "init", wardrobe, "--order", order])
        ours, *lines = run_once([BUILD / "bench" / "doll", wardrobe, count]).output.splitlines()
        theirs = pillow_seconds(wardrobe, [line.split("\t") for line in lines])
        report(
            f"{count} looks of {name}: Pillow's time / Sartor's",
            theirs / float(ours),
            f"{theirs:.2f} s, {float(ours):.3f} s; equal pixels",
            at_least=goal,
        )

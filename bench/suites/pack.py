"""`sartor pack` beside free-tex-packer, as whole processes."""

import json
import random
from pathlib import Path

from PIL import Image, ImageDraw

from bench.measure import SARTOR, Cost, measure, report, run_once, shared

# The most page area for each area of trimmed rectangles: rect, tight, and tight at best effort.
AREA_GOALS = {
    "doll": (1.028, 0.80, 0.77),
    "doll-cat": (1.068, 0.90, 0.87),
    "irregular": (1.024, 0.86, 0.83),
    "ui": (1.020, 1.01, 1.01),
}
MODES = [["--shape", "rect"], ["--shape", "tight"], ["--shape", "tight", "--effort", "best"]]


def pack(source: Path, folder: Path, options: list[str], runs: int) -> Cost:
    return measure([SARTOR, "pack", source, "-o", folder / "atlas.json", *options], runs)


def png_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*.png"))


def report_areas(name: str, scratch: Path) -> None:
    source = shared("data/sprites") / name
    for options, goal in zip(MODES, AREA_GOALS[name]):
        seconds = pack(source, scratch, options, runs=1).seconds
        check = ["/usr/bin/python3", shared("checks/check_atlas.py"), source]
        figures = json.loads(run_once([*check, *scratch.glob("atlas*.json")]).output)
        overdraw = figures["mesh_area"] / figures["visible_pixels"]
        detail = f"overdraw {overdraw:.3f} at {figures['mean_vertices']} vertices, {seconds:.2f} s"
        area = figures["page_area"] / figures["trimmed_rect_area"]
        report(f"{name} {' '.join(options[1::2])}: area", area, detail, at_most=goal)


def report_against_peer(name: str, scratch: Path) -> None:
    source = shared("data/sprites") / name
    peer = measure(["node", shared("peers/free_tex_packer.mjs"), source, scratch / name], runs=3)
    for options, speed_goal in zip(MODES, (5, 1)):
        ours = pack(source, scratch, options, runs=5)
        row = f"{name} {options[1]}"
        times = f"{ours.seconds:.2f} s, peer {peer.seconds:.2f} s"
        report(f"{row}: times as fast", peer.seconds / ours.seconds, times, at_least=speed_goal)
        sizes = f"{ours.megabytes:.0f} MB, peer {peer.megabytes:.0f} MB"
        report(f"{row}: share of memory", ours.megabytes / peer.megabytes, sizes, at_most=0.5)
        share = png_bytes(scratch) / png_bytes(scratch / name)
        report(f"{row}: share of PNG size", share, f"{png_bytes(scratch)} bytes", at_most=1)


def draw_small_sprites(folder: Path, count: int) -> None:
    folder.mkdir()
    chance = random.Random(1)
    for number in range(count):
        width, height = chance.randint(8, 32), chance.randint(8, 32)
        image = Image.new("RGBA", (width, height))
        color = (chance.randrange(256), chance.randrange(256), chance.randrange(256), 255)
        start = chance.randrange(360)
        ImageDraw.Draw(image).pieslice((0, 0, width - 1, height - 1), start, start + 280, color)
        image.save(folder / f"{number}.png")


def report_growth(scratch: Path) -> None:
    for count in (2_000, 20_000):
        draw_small_sprites(scratch / str(count), count)
    for options in MODES[:2]:
        few, many = (
            pack(scratch / n, scratch / f"{n}-atlas", options, 3) for n in ("2000", "20000")
        )
        detail = f"{many.seconds:.2f} s and {few.seconds:.2f} s"
        report(
            f"{options[1]}: 20,000 sprites over 2,000",
            many.seconds / few.seconds,
            detail,
            at_most=15,
        )


def run(scratch: Path) -> None:
    report_growth(scratch)
    for name in ("doll", "irregular"):
        report_against_peer(name, scratch)
    for name in AREA_GOALS:
        report_areas(name, scratch)

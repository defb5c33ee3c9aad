"""`sartor pack` beside free-tex-packer, as whole processes."""

import json
import random
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from bench.measure import SARTOR, Cost, measure, run_once, shared
from bench.table import Table, duration, figure, megabytes


class Goals(NamedTuple):
    # Page area for each area of trimmed rectangles, in each of MODES. The first is the best that
    # any rectangle packer reached.
    areas: tuple[float, float, float]
    overdraw: float | None
    vertices: int | None


GOALS = {
    "doll": Goals((1.028, 0.80, 0.77), 1.13, 40),
    "doll-cat": Goals((1.068, 0.90, 0.87), 1.18, 60),
    "irregular": Goals((1.024, 0.86, 0.83), 1.08, 32),
    "ui": Goals((1.020, 1.01, 1.01), None, None),
}
RECT, TIGHT = ["--shape", "rect"], ["--shape", "tight"]
# The peers turn rectangles, and keep no clear rim.
AS_THE_PEERS = ["--rotate", "--trim-margin", "0"]
MODES = [RECT, TIGHT, [*TIGHT, "--effort", "best"]]
# The options, and how many times as fast as the peer they should be.
PEER_CASES = {
    "doll": [(RECT, 5), (TIGHT, 1)],
    "irregular": [(RECT, 5), (TIGHT, 1), ([*TIGHT, "--max-vertices", "8"], 1)],
}


def pack(source: Path, folder: Path, options: list[str], runs: int) -> Cost:
    return measure([SARTOR, "pack", source, "-o", folder / "atlas.json", *options], runs)


def png_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*.png"))


def check(source: Path, folder: Path) -> dict[str, float]:
    """The independent checker's figures. It fails if the atlas is wrong."""
    checker = ["/usr/bin/python3", shared("checks/check_atlas.py"), source]
    figures: dict[str, float] = json.loads(run_once([*checker, *folder.glob("atlas*.json")]).output)
    return figures


def report_areas(scratch: Path) -> None:
    table = Table(
        "Set",
        "`rect`",
        "`tight`",
        "`tight --effort best`",
        "Its seconds",
        "Overdraw",
        "Mean vertices",
    )
    for name, goals in GOALS.items():
        source = shared("data/sprites") / name
        seconds, figures = [], []
        for options in MODES:
            seconds.append(pack(source, scratch, options + AS_THE_PEERS, runs=1).seconds)
            figures.append(check(source, scratch))
        areas = (
            figure(one["page_area"] / one["trimmed_rect_area"], ".3f", at_most=goal)
            for one, goal in zip(figures, goals.areas)
        )
        tight = figures[1]
        table.row(
            name,
            *areas,
            figure(seconds[2], at_most=60),
            figure(tight["mesh_area"] / tight["visible_pixels"], ".3f", at_most=goals.overdraw),
            figure(tight["mean_vertices"], ".1f", at_most=goals.vertices),
        )


def report_against_peer(scratch: Path) -> None:
    table = Table(
        "Case",
        "Time",
        "The peer's",
        "Times as fast",
        "Memory",
        "Of the peer's",
        "PNGs, of the peer's",
    )
    script = shared("peers/free_tex_packer.mjs")
    for name, cases in PEER_CASES.items():
        source = shared("data/sprites") / name
        peer = measure(["node", script, source, scratch / name], runs=3)
        for options, speed_goal in cases:
            ours = pack(source, scratch, options + AS_THE_PEERS, runs=5)
            table.row(
                f"{name}, `{' '.join(options[1:])}`",
                duration(ours.seconds),
                duration(peer.seconds),
                figure(peer.seconds / ours.seconds, at_least=speed_goal),
                megabytes(ours.megabytes),
                figure(ours.megabytes / peer.megabytes, ".0%", at_most=0.5),
                figure(png_bytes(scratch) / png_bytes(scratch / name), ".0%", at_most=1),
            )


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
    table = Table("Shape", "2,000 small sprites", "20,000", "Times the cost")
    for options in (RECT, TIGHT):
        few, many = (
            pack(scratch / n, scratch / f"{n}-atlas", options, 3).seconds for n in ("2000", "20000")
        )
        table.row(f"`{options[1]}`", duration(few), duration(many), figure(many / few, at_most=15))


def run(scratch: Path) -> None:
    report_areas(scratch)
    report_against_peer(scratch)
    report_growth(scratch)

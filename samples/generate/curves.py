"""Points along a path, which is written as in SVG with the commands M, L, Q and C."""

import math
import re

Point = tuple[float, float]

STEPS = 24


def bezier_point(controls: list[Point], share: float) -> Point:
    while len(controls) > 1:
        controls = [
            (ax + (bx - ax) * share, ay + (by - ay) * share)
            for (ax, ay), (bx, by) in zip(controls, controls[1:])
        ]
    return controls[0]


def flatten(path: str) -> list[list[Point]]:
    """A list of points for each M."""
    runs: list[list[Point]] = []
    for command, arguments in re.findall(r"([MLQC])([^MLQC]*)", path):
        numbers = [float(word) for word in arguments.split()]
        points = list(zip(numbers[::2], numbers[1::2]))
        if command == "M":
            runs.append(points)
        else:
            controls = [runs[-1][-1], *points]
            runs[-1] += [bezier_point(controls, step / STEPS) for step in range(1, STEPS + 1)]
    return runs


def around(x: float, y: float, radius: float, degrees: float) -> Point:
    """The angle is clockwise from straight up."""
    angle = math.radians(degrees)
    return x + radius * math.sin(angle), y - radius * math.cos(angle)

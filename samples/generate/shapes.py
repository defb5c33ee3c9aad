"""Shapes as supersampled masks. Units are pixels of the finished picture, with y down and with
x = 0 on the canvas's middle line, so that `paired` mirrors a half into a whole."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

from .curves import Point, around, bezier_point, flatten

WIDTH, HEIGHT = 384, 512
ZOOM = 4


def to_mask(point: Point) -> Point:
    return (point[0] + WIDTH / 2) * ZOOM - 0.5, point[1] * ZOOM - 0.5


@dataclass(frozen=True)
class Shape:
    mask: Image.Image

    def __or__(self, other: Shape) -> Shape:
        return Shape(ImageChops.lighter(self.mask, other.mask))

    def __and__(self, other: Shape) -> Shape:
        return Shape(ImageChops.darker(self.mask, other.mask))

    def __sub__(self, other: Shape) -> Shape:
        return Shape(ImageChops.subtract(self.mask, other.mask))

    def mirrored(self) -> Shape:
        return Shape(ImageOps.mirror(self.mask))

    def paired(self) -> Shape:
        return self | self.mirrored()

    def moved(self, right: float, down: float) -> Shape:
        moved = blank()
        moved.mask.paste(self.mask, (round(right * ZOOM), round(down * ZOOM)))
        return moved

    def turned(self, degrees: float, x: float, y: float) -> Shape:
        """Clockwise about x, y."""
        return Shape(self.mask.rotate(-degrees, center=to_mask((x, y))))

    def box(self, margin: float = 0) -> tuple[int, int, int, int]:
        """In pixels of the mask. Working inside it saves most of the time."""
        left, top, right, bottom = self.mask.getbbox() or (0, 0, 1, 1)
        reach = math.ceil(margin * ZOOM)
        return left - reach, top - reach, right + reach, bottom + reach

    def grown(self, distance: float) -> Shape:
        box = self.box(distance + 1)
        outside = np.asarray(self.mask.crop(box)) < 128
        near = ndimage.distance_transform_edt(outside) <= distance * ZOOM
        grown = blank()
        grown.mask.paste(Image.fromarray(near), box)
        return grown

    def blurred(self, radius: float) -> Shape:
        box = self.box(3 * radius)
        blurred = blank()
        blurred.mask.paste(self.mask.crop(box).filter(ImageFilter.GaussianBlur(radius * ZOOM)), box)
        return blurred


def blank() -> Shape:
    return Shape(Image.new("L", (WIDTH * ZOOM, HEIGHT * ZOOM)))


def union(shapes: Iterable[Shape]) -> Shape:
    return reduce(Shape.__or__, shapes)


def polygons(outlines: Iterable[list[Point]]) -> Shape:
    shape = blank()
    for outline in outlines:
        ImageDraw.Draw(shape.mask).polygon([to_mask(point) for point in outline], fill=255)
    return shape


def area(path: str) -> Shape:
    return polygons(flatten(path))


def symmetric(half: str) -> Shape:
    """`half` starts and ends on the middle line."""
    return polygons(run + [(-x, y) for x, y in reversed(run)] for run in flatten(half))


def dots(centres: Iterable[Point], radius: float) -> Shape:
    return polygons([around(x, y, radius, angle) for angle in range(0, 360, 5)] for x, y in centres)


def stroke(path: str, width: float, tapered: bool = False) -> Shape:
    """With round ends; or, if tapered, thin at both ends like a brush mark."""
    shape = blank()
    draw = ImageDraw.Draw(shape.mask)
    for run in flatten(path):
        for index, (start, end) in enumerate(zip(run, run[1:])):
            steps = math.ceil(math.dist(start, end) * ZOOM) + 1
            for step in range(steps):
                x, y = to_mask(bezier_point([start, end], step / steps))
                along = (index + step / steps) / (len(run) - 1)
                swell = 0.3 + 0.7 * math.sin(math.pi * along) if tapered else 1
                radius = width * swell * ZOOM / 2
                draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill=255)
    return shape


def ellipse(x: float, y: float, half_width: float, half_height: float) -> Shape:
    circle = (around(0, 0, 1, angle) for angle in range(0, 360, 2))
    outline = [(x + half_width * across, y + half_height * down) for across, down in circle]
    return polygons([outline])


def disc(x: float, y: float, radius: float) -> Shape:
    return ellipse(x, y, radius, radius)


def rectangle(left: float, top: float, right: float, bottom: float, rounding: float = 0) -> Shape:
    shape = blank()
    corners = (*to_mask((left + 0.125, top + 0.125)), *to_mask((right - 0.125, bottom - 0.125)))
    ImageDraw.Draw(shape.mask).rounded_rectangle(corners, rounding * ZOOM, fill=255)
    return shape


def band(top: float, bottom: float) -> Shape:
    """Right across the canvas."""
    return rectangle(-WIDTH / 2, top, WIDTH / 2, bottom)


def star(x: float, y: float, radius: float, points: int = 5, waist: float = 0.5) -> Shape:
    reaches = [radius * 0.88, radius * 0.88 * waist] * points
    corners = [around(x, y, reach, index * 180 / points) for index, reach in enumerate(reaches)]
    return polygons([corners]).grown(radius * 0.12)


def heart(x: float, y: float, radius: float) -> Shape:
    [half] = flatten("M0 -.5 C.25 -1.15 1.05 -.9 1 -.2 C.96 .3 .4 .65 0 .95")
    outline = half + [(-across, down) for across, down in reversed(half)]
    return polygons([[(x + across * radius, y + down * radius) for across, down in outline]])


def flower(x: float, y: float, radius: float, petals: int = 5) -> Shape:
    centres = [around(x, y, radius * 0.58, index * 360 / petals) for index in range(petals)]
    return dots([(x, y), *centres], radius * 0.42)

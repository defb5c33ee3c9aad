"""Image files in the forms that other programs write, and Pillow does not."""

import io
import struct

import numpy as np
from PIL import Image


def encoded(pixels, form, mode=None, **options):
    picture, file = Image.fromarray(pixels), io.BytesIO()
    (picture.convert(mode) if mode else picture).save(file, form, **options)
    return file.getvalue()


def animation(form, frames=3, size=(8, 6)):
    """Red, and then ever darker."""
    first, *others = (Image.new("RGB", size, (255 - 60 * i, 0, 0)) for i in range(frames))
    file = io.BytesIO()
    first.save(file, form, save_all=True, append_images=others, duration=50, lossless=True)
    return file.getvalue()


def turned_jpeg(pixels, orientation, order="<"):
    tiff = (b"II" if order == "<" else b"MM") + struct.pack(order + "HIH", 42, 8, 2)
    tiff += struct.pack(order + "HHIHH", 0x100, 3, 1, 7, 0)
    tiff += struct.pack(order + "HHIHHI", 0x112, 3, 1, orientation, 0, 0)
    return encoded(pixels[..., :3], "JPEG", exif=b"Exif\0\0" + tiff)


def tga(size, data, *, kind=2, bits=32, flags=0x28, palette=b"", first=0, label=b""):
    """A palette has 24 bits for each colour."""
    fields = [len(label), bool(palette), kind, first, len(palette) // 3, 24 * bool(palette)]
    head = struct.pack("<BBBHHB4xHHBB", *fields, *size, bits, flags)
    return head + label + palette + data


def bmp(size, data, *, bits=24, compression=0, info=40, masks=(), between=b""):
    """`between` is a palette, or a gap before the rows."""
    if info == 12:
        head = struct.pack("<IHHHH", 12, *size, 1, bits)
    else:
        head = struct.pack("<IiiHHI20x", info, *size, 1, bits, compression)
        head = (head + struct.pack(f"<{len(masks)}I", *masks)).ljust(info, b"\0")
    start = 14 + len(head) + len(between)
    return b"BM" + struct.pack("<I4xI", start + len(data), start) + head + between + data


def gif_on_canvas(pixels, size, place):
    """One frame on a larger canvas, whose background is not the first colour."""
    data = bytearray(encoded(pixels[..., :3], "GIF"))
    frame = data.index(b",\0\0\0\0")
    data[6:10], data[11] = struct.pack("<HH", *size), 1
    data[frame + 1 : frame + 5] = struct.pack("<HH", *place)
    return bytes(data)


def few_colours(seed, width=13, height=7):
    """Opaque or clear, as every kind can hold them."""
    colours = np.array([[0, 0, 0, 0], [250, 9, 7, 255], [3, 200, 40, 255], [30, 60, 222, 255]])
    return colours.astype(np.uint8)[np.random.default_rng(seed).integers(0, 4, (height, width))]


def lossless(pixels, form):
    """For pixels from `few_colours`."""
    if form == "gif":
        colours, indices = np.unique(pixels.reshape(-1, 4), axis=0, return_inverse=True)
        picture = Image.fromarray(indices.astype(np.uint8).reshape(pixels.shape[:2]), "P")
        picture.putpalette(colours[:, :3].tobytes())
        file = io.BytesIO()
        picture.save(file, "GIF", **({"transparency": 0} if colours[0, 3] == 0 else {}))
        return file.getvalue()
    return encoded(pixels, form, lossless=True)

"""Files at and beyond the limits, which take next to no room on the disk."""

import io
import json
import os
import struct
import zlib

import numpy as np
from kits import Cards, png
from PIL import Image

SIDE, SPRITES, TRIANGLES, FILE_BYTES, JSON_BYTES = 16384, 100_000, 20_000_000, 1 << 30, 256 << 20


def png_header(width, height):
    """A PNG that claims a size."""
    data = png("red", 1)
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def jpeg_header(width, height):
    file = io.BytesIO()
    Image.new("RGB", (8, 8)).save(file, "JPEG")
    data = file.getvalue()
    at = data.index(b"\xff\xc0") + 5
    return data[:at] + struct.pack(">HH", height, width) + data[at + 4 :]


def writing(data):
    return lambda path: path.write_bytes(data)


def sparse(size, start=b""):
    def write(path):
        path.write_bytes(start)
        os.truncate(path, size)

    return write


def glb_of_json(size):
    return sparse(size + 20, struct.pack("<4sIII4s", b"glTF", 2, size + 20, size, b"JSON"))


def card(change=None, **fields):
    """Writes a textured card, after `change` has had its way with it."""

    def write(path):
        model = Cards().card("Shirt", **{"texture": png("white"), **fields})
        if change:
            change(model)
        model.put(path)

    return write


def primitive_of(model):
    return model.json["meshes"][0]["primitives"][0]


def repeated(primitives=1, nodes=1):
    """10,000 triangles, many times over."""

    def change(model):
        primitive_of(model)["indices"] = model.accessor(np.tile([0, 1, 2], 10_000), "uint16")
        model.json["meshes"][0]["primitives"] *= primitives
        for i in range(1, nodes):
            model.node(f"Copy{i}", mesh=0, skin=0)

    return card(change)


def declared(count, mode=4, compressed=False):
    """Indices without a buffer view are zeros, and a compressed view states its own size."""

    def change(model):
        accessor = {"componentType": 5125, "type": "SCALAR", "count": count}
        if compressed:
            packing = {"buffer": 0, "byteLength": 16, "byteStride": 4, "mode": "INDICES"}
            extensions = {"EXT_meshopt_compression": {**packing, "count": count}}
            view = {"buffer": 0, "byteLength": 4 * count, "extensions": extensions}
            accessor["bufferView"] = model.add("bufferViews", view)
        primitive_of(model).update(indices=model.add("accessors", accessor), mode=mode)

    return card(change)


def with_file(name, write):
    """A card whose texture is a file beside it."""

    def write_both(path):
        write(path.parent / name)
        card(texture=name)(path)

    return write_both


def obj_with(write):
    def write_all(path):
        write(path.parent / "skin.png")
        (path.parent / "skin.mtl").write_text("newmtl Skin\nmap_Kd skin.png\n")
        corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
        path.write_text(f"mtllib skin.mtl\n{corners}usemtl Skin\nf 1/1 2/1 3/1\n")

    return write_all


def collada_copies(count):
    """Of 10,000 triangles each."""
    nodes = '<node><instance_geometry url="#g"/></node>' * count
    axes = "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ")
    return writing(
        f"""<?xml version="1.0"?><COLLADA version="1.4.1"><library_geometries><geometry id="g">
        <mesh><source id="s"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array>
        <technique_common><accessor source="#a" count="3" stride="3">{axes}</accessor>
        </technique_common></source><vertices id="v"><input semantic="POSITION" source="#s"/>
        </vertices><triangles count="10000"><input semantic="VERTEX" source="#v" offset="0"/>
        <p>{"0 1 2 " * 10_000}</p></triangles></mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="w">{nodes}</visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#w"/></scene></COLLADA>""".encode()
    )


def atlas_of(count=1, page=32, canvas=None):
    frame = {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}
    if canvas:
        frame["sourceSize"] = {"w": canvas, "h": 1}
    meta = {"image": "atlas.png", "size": {"w": page, "h": 32}, "sartor": {"version": 1}}

    def write(path):
        text = json.dumps(frame)
        frames = ",".join(f'"{i}.png": {text}' for i in range(count))
        path.write_text(f'{{"frames": {{{frames}}}, "meta": {json.dumps(meta)}}}')

    return write


def images(count):
    """Names of a few files, beside `path`."""

    def write(path):
        folder = path.parent / "many"
        (folder / "0").mkdir(parents=True)
        for i in range(1000):
            os.link(path, folder / "0" / f"{i}.png")
        for i in range(1, count // 1000):
            (folder / str(i)).symlink_to("0")
        for i in range(count % 1000):
            os.link(path, folder / f"{i}.png")
        path.unlink()

    return write

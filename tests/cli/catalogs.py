"""Reading what `sartor publish` writes."""

import hashlib
import json
import struct

from dolls import read_json


def index_of(folder):
    return read_json(folder / "wardrobe.json")


def items_of(index):
    slots = index["slots"].items()
    return {f"{slot}/{name}": item for slot, s in slots for name, item in s["items"].items()}


def files_of(index, *names):
    """The files of some items, with those that they need."""
    items = [items_of(index)[name] for name in names]
    paths = {layer["file"] for item in items for layer in item.get("layers", [item])}
    return paths | {need for path in paths for need in index["files"][path].get("needs", [])}


def sum_of(data):
    return hashlib.sha256(data).hexdigest()


def glb_json(path):
    data = path.read_bytes()
    return json.loads(data[20:][: struct.unpack_from("<I", data, 12)[0]])

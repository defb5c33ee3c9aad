"""Sheets as TexturePacker and Aseprite write them."""

import json

import numpy as np
from atlas_helpers import blob, save

SIDE = 16
NAMES = [f"hero {i}.png" for i in range(12)]  # Sorted by name, 10 and 11 would come before 2.


def make_sheet(folder, top=(), meta=(), fields=lambda i: {}, names=NAMES, stem="hero"):
    """Writes STEM.json with its page, and the sources to art/."""
    art = [save(folder / "art" / name, blob(i, SIDE, SIDE)) for i, name in enumerate(names)]
    save(folder / f"{stem}.png", np.hstack(art))
    frames = {
        name: {"frame": {"x": SIDE * i, "y": 0, "w": SIDE, "h": SIDE}, **fields(i)}
        for i, name in enumerate(names)
    }
    sheet = {"frames": frames, **dict(top), "meta": {"image": f"{stem}.png", **dict(meta)}}
    (folder / f"{stem}.json").write_text(json.dumps(sheet))
    return sheet


def tag(name, first, last, direction="forward", **more):
    return {"name": name, "from": first, "to": last, "direction": direction, **more}


def aseprite(folder, tags, names=NAMES, as_array=False):
    """Frame i lasts 50 * (i + 1) ms."""
    sheet = make_sheet(folder, (), {"frameTags": tags}, lambda i: {"duration": 50 * (i + 1)}, names)
    if as_array:
        listed = [{"filename": name, **frame} for name, frame in sheet["frames"].items()]
        (folder / "hero.json").write_text(json.dumps({**sheet, "frames": listed}))
    return sheet


def played(sheet):
    """The names of the frames that each of a file's tags covers."""
    names = list(sheet["frames"])
    tags = sheet["meta"]["frameTags"]
    return {t["name"]: [names[i] for i in range(t["from"], t["to"] + 1)] for t in tags}

"""Calls as a faulty page would make them: each gets an answer, and the editor goes on."""

import copy
import json
import shutil
import struct

import pytest

MODEL = "adventurer/top/tunic.glb"
DOLL = {"wardrobe": "doll", "stamp": "1"}
HAT = {"slot": "hat", "item": "bow"}
OUTFIT = {"skeleton": MODEL, "parts": [{"file": MODEL}], "morphs": {"a": 1}}
PAINTING = {"painting": 1}
PLACE = {"model": MODEL, "mask": "moss", "materials": [""]}
RAY = struct.pack("<10f", 0, 0.6, 1, 0, 0, 0, 0, 0, -1, 1)
STROKE = json.dumps({"strokes": [{"brush": {"radius": 0.04}, "dabs": []}]}).encode()
DRAFT = {"atlas": "", "images": [{"name": "a", "path": "ui/star.png"}]}
EDITS = {"edits": [{"name": "a", "borders": [1] * 4, "pivot": [0, 1]}], "removed": ["b"]}
PLACED = {"name": "a", "size": [50, 50], "borders": [2] * 4, "mode": "tiled", "amount": 1}

# Each is a call that works, after those before it in its group.
CALLS = {
    "files": [
        ("files.write", {"path": "a.bin", "replace": True}, b"x"),
        ("files.read", {"path": "a.bin"}),
        ("state.save", {"section": "a", "value": {}}),
    ],
    "atlas": [
        ("atlas.view", {"draft": {**DRAFT, **EDITS}, "layout": ""}),
        ("atlas.draw", PLACED),
        ("atlas.hit", {**PLACED, "point": [3, 3]}),
        ("atlas.tidy", {"keep": ["a"]}),
        ("atlas.save", {"draft": DRAFT, "stamp": "0", "path": "a.json", "replace": True}),
        ("atlas.extract", {"draft": DRAFT, "names": ["a"], "output": "out"}),
        ("atlas.export", {"draft": DRAFT, "format": "libgdx", "output": "b.atlas"}),
    ],
    "dress": [
        ("wardrobe.change", {**DOLL, "seed": 1, "wear": HAT, "take_off": HAT}),
        ("wardrobe.thumbnail", {**DOLL, **HAT}),
        ("wardrobe.pick", {**DOLL, "x": 1, "y": 1}),
        ("wardrobe.save_look", {**DOLL, "look": {"wear": {}}, "output": "a.json"}),
        ("outfit.merge", {"skeleton": {"file": MODEL}, "items": [{"file": MODEL, "scale": 1}]}),
        ("outfit.body", {"skeleton": {"file": MODEL}, "items": [{"file": MODEL}]}),
        ("outfit.save", {"outfit": OUTFIT, "output": "a.outfit.json"}),
        ("outfit.open", {"path": "a.outfit.json"}),
    ],
    "wardrobe": [
        ("wardrobe.init", {**DOLL, "mounts": {}}),
        ("wardrobe.edit", {**DOLL, "changes": [{"path": ["version"], "was": 1, "value": 1}]}),
    ],
    "paint": [
        ("paint.open", {"model": MODEL, "blank": 32, "uv": 0}),
        ("paint.pick", PAINTING, RAY),
        ("paint.begin", PAINTING, STROKE),
        ("paint.dab", PAINTING, RAY),
        ("paint.end", {**PAINTING, "time": 0}, RAY),
        ("paint.seek", {**PAINTING, "done": 1}),
        ("paint.save", {**PAINTING, "path": "a.json", "pad": True}),
        ("paint.load", {**PAINTING, "path": "a.json"}),
        ("paint.count", PLACE),
        ("paint.move", {"from": [PLACE], "to": [{**PLACE, "mask": "dirt"}]}),
    ],
}


def spoilt(value):
    """Copies of a list or an object, each with one thing in it missing or wrong."""
    for key in value if isinstance(value, dict) else [0]:
        inner = spoilt(value[key]) if value[key] and isinstance(value[key], (dict, list)) else []
        for wrong in [None, [], "", -1, 3e38, *inner]:
            changed = copy.copy(value)
            changed[key] = wrong
            yield changed
        changed = copy.copy(value)
        del changed[key]
        yield changed


@pytest.mark.parametrize("group", CALLS)
def test_wrong_arguments_and_calls_out_of_turn_are_answered(server, root, group):
    shutil.copytree(root / "samples", server.folder, dirs_exist_ok=True)
    calls = CALLS[group]
    for route, fields, *blobs in reversed(calls[1:]):
        assert server.call(route, *blobs, **fields).get("error") != "", route
    for made in server.folder.glob("a.*"):
        made.unlink()
    for route, fields, *blobs in calls:
        assert "error" not in server.call(route, *blobs, **fields), route
    # Backwards, so that what the first call opened is still there for the others.
    for route, fields, *blobs in reversed(calls):
        answers = [server.call(route, *blobs, **wrong) for wrong in spoilt(fields)]
        answers += [server.call(route, blob[:-1], **fields) for blob in blobs]
        errors = [answer["error"] for answer in answers if "error" in answer]
        assert errors and all(errors), route

"""Writes preview.html, which draws the rock with the shader. usage: make_preview.py FOLDER

The page holds its files, because a browser lets a local page fetch none."""

import base64
import json
import sys
from pathlib import Path

HERE = Path(__file__).parent


def png_uri(path: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    files = {name: png_uri(folder / f"{name}.png") for name in ["rock", "ground", "mask"]}
    files["gltf"] = json.loads((folder / "rock.gltf").read_text())
    files["shader"] = (HERE / "ground_blend.frag").read_text()
    page = (HERE / "preview.template.html").read_text().replace("FILES", json.dumps(files))
    (folder / "preview.html").write_text(page)

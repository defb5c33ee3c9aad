"""Real kits, from their downloads through a catalog to a character."""

import io
import os
import shutil

import pytest
from catalogs import index_of, items_of
from dolls import pixels
from hosting import hosting
from posing import Model


def make_hubs(sartor, characters):
    kit = sartor.folder / "kit"
    kit.mkdir()
    for path in (characters / "hubs-avatar").glob("*.glb"):
        shutil.copyfile(path, kit / path.name)
    sartor("init", kit)


def make_kaykit(sartor, characters):
    sartor("split", *sorted((characters / "kaykit-adventurers").glob("*.glb")), "-o", "kit")


def content_of(path):
    """All of a GLB, with its textures as pixels, as a catalog's have lost their metadata."""
    model = Model(path)
    views = [model.view({"bufferView": i}).tobytes() for i in range(len(model.json["bufferViews"]))]
    for i in {image["bufferView"] for image in model.json.get("images", [])}:
        views[i] = pixels(io.BytesIO(views[i])).tobytes()
    return {**model.json, "bufferViews": views, "buffers": None}


@pytest.mark.parametrize("make", [make_hubs, make_kaykit])
def test_a_kit_gives_the_same_characters_from_a_server(sartor, shared, tmp_path, make):
    make(sartor, shared / "data/characters")
    sartor("publish", "kit", "-o", "site", "--thumbnail-size", 32)
    for item in items_of(index_of(tmp_path / "site")).values():
        assert pixels(tmp_path / "site" / item["thumbnail"])[..., 3].any()
    direct = {**os.environ, "no_proxy": "*"}
    with hosting(tmp_path / "site") as host:
        for seed in (1, 2):
            flags = ["--random", seed, "--cache", "cache"]
            sartor("dress", host.url, *flags, "-o", "url.glb", env=direct)
            sartor("dress", "kit", *flags, "-o", "folder.glb")
            assert content_of(tmp_path / "url.glb") == content_of(tmp_path / "folder.glb")

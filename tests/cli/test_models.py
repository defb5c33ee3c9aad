"""Real models, read and written again."""

import subprocess

import pytest


@pytest.fixture
def convert(build, tmp_path):
    def run(source, name):
        words = [build / "examples" / "convert_gltf", source, tmp_path / name]
        done = subprocess.run(words, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    return run


def models_in(folder):
    return sorted(path for path in folder.rglob("*") if path.suffix in (".glb", ".gltf"))


@pytest.mark.parametrize("folder, suffix", [("khronos", ".gltf"), ("characters", ".glb")])
def test_every_model_is_written_valid_and_poses_as_before(
    shared, convert, validate, tmp_path, folder, suffix
):
    sources = models_in(shared / "data" / folder)
    assert len(sources) >= 15
    for number, source in enumerate(sources):
        before = convert(source, f"{number}{suffix}")
        after = convert(tmp_path / f"{number}{suffix}", "again.glb")
        assert (before.stderr, after.stderr) == ("", ""), source
        assert after.stdout == before.stdout, source
    validate(*models_in(tmp_path))


@pytest.mark.parametrize(
    "model", ["khronos/Fox", "khronos/NegativeScaleTest", "characters/hubs-avatar"]
)
def test_an_independent_reader_sees_no_change(shared, convert, checker, tmp_path, model):
    source = models_in(shared / "data" / model)[0]
    convert(source, "out.glb")
    arguments = ["--skeleton", source, "--part", source, "--morphs", "--normals"]
    assert checker("check_outfit.mjs", tmp_path / "out.glb", *arguments)["ok"]

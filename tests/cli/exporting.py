"""Writes a model again as another program would: the same character, on a rig with other axes."""

import base64
import json

import numpy as np
from posing import Model, world_matrices
from scipy.spatial.transform import Rotation


def export_again(source, target, seed=0, prefix=""):
    """Each bone gets random axes, in centimetres, and the whole file faces a random way."""
    model = Model(source)
    nodes, data = model.json["nodes"], bytearray(model.data)
    parents = {child: i for i, node in enumerate(nodes) for child in node.get("children", [])}
    *turns, facing = Rotation.random(len(nodes) + 1, random_state=seed)
    axes = {i: (Rotation.identity(), 1) if "mesh" in node else (turns[i], 0.01)
            for i, node in enumerate(nodes)}
    axes[None] = facing.inv(), 1

    def convert(index, path, values):
        (above, above_scale), (own, own_scale) = axes[parents.get(index)], axes[index]
        if path == "translation":
            return above.inv().apply(values) / above_scale
        if path == "rotation":
            turned = above.inv() * Rotation.from_quat(values) * own
            return turned.as_quat()
        return np.multiply(values, own_scale / above_scale)

    def store(values, like):
        values = np.asarray(values, "f4")
        data.extend(bytes(-len(data) % 4))
        views, accessors = model.json["bufferViews"], model.json["accessors"]
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        data.extend(values.tobytes())
        kept = {key: accessors[like][key] for key in ("type", "count")}
        accessors.append({**kept, "bufferView": len(views) - 1, "componentType": 5126})
        return len(accessors) - 1

    before = world_matrices(nodes)
    for index, node in enumerate(nodes):
        for path, rest in ("translation", [0] * 3), ("rotation", [0, 0, 0, 1]), ("scale", [1] * 3):
            node[path] = convert(index, path, node.get(path, rest)).tolist()
        node["name"] = node["name"] if "mesh" in node else prefix + node["name"]
    after, turn = world_matrices(nodes), np.eye(4)
    turn[:3, :3] = facing.as_matrix()
    for skin in model.json.get("skins", []):
        old = skin["inverseBindMatrices"]
        binds = model.array(old).reshape(-1, 4, 4).transpose(0, 2, 1)
        changes = np.array([np.linalg.inv(after[j]) @ turn @ before[j] for j in skin["joints"]])
        skin["inverseBindMatrices"] = store((changes @ binds).transpose(0, 2, 1), old)
    for clip in model.json.get("animations", []):
        for channel in clip["channels"]:
            sampler, (node, path) = clip["samplers"][channel["sampler"]], target_of(channel)
            if path != "weights":
                keys = convert(node, path, model.array(sampler["output"]).astype(float))
                sampler["output"] = store(keys, sampler["output"])
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    model.json["buffers"] = [{"byteLength": len(data), "uri": uri}]
    target.write_text(json.dumps(model.json))


def target_of(channel):
    return channel["target"]["node"], channel["target"]["path"]

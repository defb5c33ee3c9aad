"""Builds small rigged glTF files, with what the real kits lack."""

import base64
import json

import numpy as np
from posing import world_matrices

BONES = {"Hips": None, "Spine": "Hips", "Head": "Spine", "Hand.L": "Spine", "Hand.R": "Spine"}
COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Rig:
    def __init__(self, bones=BONES, rename=lambda name: name, seed=0):
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        self.data = b""
        self.random = np.random.default_rng(seed)
        self.joints = {}
        self.top = self.node("Armature") if bones else None
        for name, parent in bones.items():
            self.joints[name] = self.node(rename(name), self.joints.get(parent, self.top))

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def accessor(self, values, dtype="float32"):
        values = np.asarray(values, dtype).reshape(len(values), -1)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes}
        self.data += values.tobytes()
        return self.add("accessors", {
            "bufferView": self.add("bufferViews", view),
            "componentType": COMPONENTS[dtype],
            "type": TYPES[values.shape[1]],
            "count": len(values),
            "min": values.min(axis=0).tolist(),
            "max": values.max(axis=0).tolist(),
        })

    def node(self, name, parent=None, **fields):
        step = len(self.json.get("nodes", [])) / 10
        node = {"translation": [step, 0.3, 0], "rotation": [0, 0, np.sin(step), np.cos(step)]}
        index = self.add("nodes", {**node, **fields, **({"name": name} if name else {})})
        if parent is None:
            self.json["scenes"][0]["nodes"].append(index)
        else:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def skin(self, shift):
        worlds = world_matrices(self.json["nodes"])
        binds = np.array([np.linalg.inv(worlds[joint]).T for joint in self.joints.values()])
        binds[:, 3, :3] += shift * self.random.random((len(binds), 3))
        binds[:, :, 3] = [0, 0, 0, 1]
        joints = list(self.joints.values())
        return self.add("skins", {"joints": joints, "inverseBindMatrices": self.accessor(binds)})

    def attributes(self, count, influences, names):
        points = self.random.random((count, 3))
        values = {
            "POSITION": points,
            "NORMAL": points / np.linalg.norm(points, axis=1, keepdims=True),
            "TANGENT": np.tile([1, 0, 0, 1], (count, 1)),
            "TEXCOORD_0": points[:, :2],
            "COLOR_0": points,
        }
        attributes = {name: self.accessor(values[name]) for name in ["POSITION", *names]}
        joints, weights = np.zeros((2, count, -(-influences // 4) * 4))
        if influences:
            joints[:, :influences] = np.add.outer(range(count), range(influences))
            weights[:, :influences] = self.random.dirichlet(np.ones(influences), count)
        for i in range(joints.shape[1] // 4):
            four = np.s_[:, 4 * i : 4 * i + 4]
            attributes[f"JOINTS_{i}"] = self.accessor(joints[four] % len(self.joints), "uint16")
            attributes[f"WEIGHTS_{i}"] = self.accessor(weights[four])
        return attributes

    def mesh(self, name, parent=None, *, influences=2, vertices=24, has=("NORMAL",), morphs=None,
             bind_shift=0, **fields):
        """Eight random triangles, on the last vertices."""
        primitive = {
            "attributes": self.attributes(vertices, influences, has),
            "indices": self.accessor(range(vertices - 24, vertices), "uint32"),
        }
        mesh = {"primitives": [primitive]}
        if morphs:
            shifts = self.random.random((len(morphs), vertices, 3)) / 9
            shifts[:, ::2] = 0
            primitive["targets"] = [{"POSITION": self.accessor(shift)} for shift in shifts]
            mesh.update(weights=list(morphs.values()), extras={"targetNames": list(morphs)})
        if influences:
            fields["skin"] = self.skin(bind_shift)
        return self.node(name, parent, mesh=self.add("meshes", mesh), **fields)

    def clip(self, name, *turned, morphed=None):
        tracks = [(node, "rotation", [[0, 0, 0, 1], [0.6, 0, 0, 0.8]]) for node in turned]
        tracks += [(morphed, "weights", [0, 1])] if morphed is not None else []
        clip = {"name": name, "samplers": [], "channels": []}
        for index, (node, path, keys) in enumerate(tracks):
            clip["samplers"] += [{"input": self.accessor([0, 1]), "output": self.accessor(keys)}]
            clip["channels"] += [{"sampler": index, "target": {"node": node, "path": path}}]
        self.add("animations", clip)

    def save(self, path):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        buffers = {"buffers": [{"byteLength": len(self.data), "uri": uri}]} if self.data else {}
        path.write_text(json.dumps({**self.json, **buffers}))
        return path.name

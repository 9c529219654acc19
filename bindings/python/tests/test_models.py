import base64
import json
import struct
from dataclasses import replace

import numpy as np
import pytest

import prefabric as pf
from support import kinds, names

CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
NODES = (
    pf.Node("Body", children=(1,), mesh=0, skin=0, weights=(0.5,), uid="b", extras={"tag": 1}),
    pf.Node("Bone", transform=pf.Transform((0, 2, 0)), camera=0, light=0, light_id=4, visible=False),
)
SLIDE = pf.Channel(pf.Property.TRANSLATION, 1, [0, 2], [0, 0, 0, 4, 0, 0])


def build(nodes=NODES):
    with pf.DocumentBuilder(extras=[1]) as builder, pf.Mesh("Shape", weights=[0.25], extras="x") as mesh:
        mesh.handle = 2**63
        assert [builder.add(node) for node in nodes] == list(range(len(nodes)))
        builder.add(mesh)
        builder.add(pf.Scene("Main", roots=[0], is_default=True))
        builder.add(pf.Skin("Rig", joints=[1], inverse_bind_matrices=2 * np.eye(4).reshape(1, 16)))
        builder.add(pf.Camera("Eye", y_fov=0.5, z_near=1))
        builder.add(pf.Light("Lamp", kind=pf.LightKind.SPOT, color=(1, 0, 0), outer_cone_angle=0.5))
        builder.add(pf.Animation("Slide", channels=[SLIDE]))
        return builder.build()


def test_a_built_document_reads_back():
    document = build()
    assert document.nodes == NODES and document.extras == [1]
    assert document.scenes == (pf.Scene("Main", roots=(0,), is_default=True),)
    assert document.cameras == (pf.Camera("Eye", y_fov=0.5, z_near=1),)
    assert document.lights == (pf.Light("Lamp", kind=pf.LightKind.SPOT, color=(1, 0, 0), outer_cone_angle=0.5),)
    [skin], [clip], mesh = document.skins, document.animations, document.mesh(0)
    document.close()
    assert skin.joints == (1,) and skin.inverse_bind_matrices[0, 15] == 2
    assert clip.duration == 2 and list(clip.channels[0].values) == SLIDE.values
    assert (mesh.name, mesh.weights, mesh.extras, mesh.handle, mesh.primitives) == ("Shape", [0.25], "x", 2**63, [])


def test_a_bad_part_is_refused_and_not_added():
    builder = pf.DocumentBuilder()
    parts = [
        pf.Node(mesh=-1),
        pf.Node(uid="\0"),
        pf.Node(extras={1, 2}),
        pf.Skin(joints=[0, 1], inverse_bind_matrices=[]),
    ]
    for part in [*parts, pf.Light(color=(1, 1)), pf.Animation(channels=[replace(SLIDE, values=[1])]), "Node"]:
        with pytest.raises(pf.Error):
            builder.add(part)
    assert builder.add(pf.Node(children=[0])) == 0
    with pytest.raises(pf.CycleError):
        builder.build()


def test_animating_and_skinning(scene):
    document = build()
    root = document.instantiate(scene, scene.create("Stage"))
    document.animate(0, 0.5, root)
    assert list(root.find("Body/Bone").translation) == document.sample(0, 0, 0.5) == [1, 0, 0]
    assert np.asarray(root.find("Body").get("pf.Skin").joint_matrices())[:, 12].tolist() == [2]
    assert root.find("Body/Bone").get("pf.Light")["kind"] == "spot"


def test_a_reimport_keeps_ids(cache, scene):
    model = cache.import_document(build(), "Model:Rig")
    bone = scene.instantiate(model).find("Body/Bone")
    [asset] = model.assets(pf.Part.MESH)
    assert bone.parent.get("pf.Mesh")["asset"] == asset and cache.find_mesh(asset).name == "Shape"
    assert model.source is None and cache.find_mesh(pf.Asset(bone.id, bone.id)) is None
    changed = build([NODES[0], replace(NODES[1], name="Joint")])
    report = model.reimport(changed, mapping={bone.link.object_id: 1}, dry_run=True)
    assert pf.EntryKind.MATCHED_BY_MAPPING in kinds(report) and bone.name == "Bone"
    model.reimport(changed)
    assert bone.name == "Joint"


def test_geometry_and_materials_from_gltf(cache, tmp_path):
    (tmp_path / "data.bin").write_bytes(np.float32(CORNERS).tobytes() + struct.pack("<3H", 2, 1, 0))
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    primitive = {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}], "indices": 1, "material": 0}
    gltf = {
        "asset": {"version": "2.0"},
        "nodes": [{"name": "Triangle", "mesh": 0, "extensions": instancing}],
        "meshes": [{"primitives": [primitive]}],
        "buffers": [{"uri": "data.bin", "byteLength": 42}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 6}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"},
        ],
        "materials": [{"name": "Paint", "doubleSided": True}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 10497}],
        "images": [{"name": "Dots", "uri": "data:image/png;base64," + base64.b64encode(b"." * 99).decode()}],
    }
    (tmp_path / "model.gltf").write_text(json.dumps(gltf))
    document = pf.Document.from_bytes(json.dumps(gltf).encode(), folder=tmp_path)
    mesh = document.mesh(0)
    assert mesh.primitives == [(4, 0, 3, 3, [("POSITION", 3, 3, None), ("POSITION", 3, 3, 0)])]
    assert mesh.read_stream("POSITION").tolist() == mesh.read_stream("POSITION", morph_target=0).tolist() == CORNERS
    assert mesh.read_indices().tolist() == [2, 1, 0]
    assert document.read_instance_stream(0, "TRANSLATION").tolist() == CORNERS
    assert [*document.materials, *document.textures, *document.samplers] == [
        *gltf["materials"],
        *gltf["textures"],
        *gltf["samplers"],
    ]
    assert document.images[0].name == "Dots" and document.read_image(0) == b"." * 99
    with pytest.raises(pf.NotFoundError):
        mesh.read_stream("NORMAL")

    model = cache.import_document(pf.Document.load(tmp_path / "model.gltf"), "Model:Flat")
    assert names(model.collection.objects) == ["Flat", "Triangle"] and model.source == tmp_path / "model.gltf"
    with pytest.raises(pf.DamagedError):
        pf.Document.from_bytes(b"glTF")


def test_real_models_survive_a_trip_through_the_builder(models, scene):
    smallest = sorted((path for path in models.rglob("*.glb")), key=lambda path: path.stat().st_size)[:20]
    assert smallest
    for path in smallest:
        source, builder = pf.Document.load(path), pf.DocumentBuilder()
        meshes = [source.mesh(index) for index in range(source.mesh_count)]
        for parts in (
            source.nodes,
            source.scenes,
            meshes,
            source.skins,
            source.cameras,
            source.lights,
            source.animations,
        ):
            for part in parts:
                builder.add(part)
        poses = []
        for document in (source, builder.build()):
            root = document.instantiate(scene)
            if document.animations:
                document.animate(0, 0.3, root)
            poses.append(np.asarray(scene.world(root).matrices))
        assert np.allclose(*poses, atol=1e-5), path

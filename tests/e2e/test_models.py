"""Models: geometry, transforms, materials, cameras and referenced files."""

import base64
import json
import math
import struct

import pytest

from scenes import MODELS, get_input_error, render_rows
from support import write_png

FRONT_CAMERA = {"eye": [0, 0, 5], "target": [0, 0, 0], "ortho_height": 2}
QUAD_OBJ = ("mtllib côté 1.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
            "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4")
TEXTURE_ROWS = [[255, 0, 0, 255, 0, 255, 0, 255], [0, 0, 255, 255, 255, 255, 0, 255]]


def make_shader(declaration, color):
    return f"{declaration}\nout vec4 pixel;\nvoid main() {{ pixel = vec4({color}); }}\n"


BASE_MAP_SHADER = make_shader("in vec2 surface_uv; uniform sampler2D base_color_map;",
                              "texelFetch(base_color_map, ivec2(surface_uv * 2.0), 0)")


def add_model_scene(project, mesh, files, fragment=None, **keys):
    manifest = {"mesh": str(mesh), "width": 2, "height": 2, "camera": FRONT_CAMERA,
                "cases": [{"name": "a"}]} | ({"fragment": "main.frag"} if fragment else {})
    project.technique("t", manifest | keys, files | {"main.frag": fragment or ""})


def make_gltf_files(nodes, materials=({},), image=None, tangent=None):
    """A quad over -1 to 1, with an unflipped texture. Mesh i has material i."""
    arrays = {"POSITION": [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0], "NORMAL": [0, 0, 1] * 4,
              "TEXCOORD_0": [0, 1, 1, 1, 0, 0, 1, 0]}
    arrays |= {"TANGENT": tangent * 4} if tangent else {}
    data, views, accessors = b"", [], []
    for values in arrays.values():
        accessors.append({"bufferView": len(views), "componentType": 5126, "count": 4,
                          "type": f"VEC{len(values) // 4}"})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 4 * len(values)})
        data += struct.pack(f"<{len(values)}f", *values)
    strip = {"mode": 5, "attributes": {name: i for i, name in enumerate(arrays)}}
    children = {child for node in nodes for child in node.get("children", [])}
    document = {
        "asset": {"version": "2.0"}, "scene": 0, "nodes": nodes, "materials": list(materials),
        "scenes": [{"nodes": [i for i in range(len(nodes)) if i not in children]}],
        "meshes": [{"primitives": [strip | {"material": i}]} for i in range(len(materials))],
        "accessors": accessors, "bufferViews": views,
        "buffers": [{"byteLength": len(data), "uri": "the%20data.bin"}]}
    if image:
        document |= {"images": [{"uri": image}], "textures": [{"source": 0}]}
    return {"m.gltf": json.dumps(document), "the data.bin": data}


def test_obj_with_crlf_bom_and_backslashes(project):
    write_png(project.root / "techniques/t/maps/é 1.png", TEXTURE_ROWS)
    files = {"100% m.obj": QUAD_OBJ, "côté 1.mtl": "newmtl m\nmap_Kd maps\\é 1.png"}
    files = {name: "\ufeff" + text.replace("\n", " \r\n") for name, text in files.items()}
    add_model_scene(project, "100% m.obj", files, BASE_MAP_SHADER)
    assert render_rows(project) == TEXTURE_ROWS
    inputs = project.check(status=1)["t/a"]["inputs"]
    assert {f"techniques/t/{name}" for name in [*files, "maps/é 1.png"]} <= set(inputs)
    project.write("techniques/t/côté 1.mtl", "newmtl m\n")
    assert "côté 1.mtl has changed" in project.run("approve", status=2).stderr


@pytest.mark.parametrize("embedded", [False, True])
def test_a_gltf_texture_is_not_flipped(project, embedded):
    image = project.root / "techniques/t/an image.png"
    write_png(image, TEXTURE_ROWS)
    uri = ("data:image/png;base64," + base64.b64encode(image.read_bytes()).decode()
           if embedded else "an%20image.png")
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    add_model_scene(project, "m.gltf", make_gltf_files([{"mesh": 0}], [material], uri),
                    BASE_MAP_SHADER)
    assert render_rows(project) == TEXTURE_ROWS
    assert "techniques/t/the data.bin" in project.check(status=1)["t/a"]["inputs"]


def test_a_texture_transform_follows_the_specification(project):
    write_png(project.root / "techniques/t/i.png", TEXTURE_ROWS)
    transform = {"offset": [0.1, 0.6], "rotation": 0.5, "scale": [0.7, 0.3]}
    texture = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    material = {"pbrMetallicRoughness": {"baseColorTexture": texture}}
    files = make_gltf_files([{"mesh": 0}], [material], "i.png")
    files["m.gltf"] = '{"extensionsUsed": ["KHR_texture_transform"], ' + files["m.gltf"][1:]
    add_model_scene(project, "m.gltf", files,
                    make_shader("in vec2 surface_uv;", "surface_uv, 0, 1"))
    u, v, cos, sin = 0.75 * 0.7, 0.25 * 0.3, math.cos(0.5), math.sin(0.5)
    expected = [0.1 + cos * u + sin * v, 1 - (0.6 - sin * u + cos * v)]
    assert render_rows(project)[0][4:6] == pytest.approx([255 * each for each in expected], abs=1)


def test_node_transforms_compose_parent_last(project):
    quarter_turn = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]
    nodes = [{"rotation": quarter_turn, "children": [1]},
             {"translation": [0.5, 0.5, 0], "scale": [0.4, 0.4, 1], "mesh": 0}]
    add_model_scene(project, "m.gltf", make_gltf_files(nodes), make_shader("", "1"))
    assert [row[::4] for row in render_rows(project)] == [[255, 0], [0, 0]]


def test_a_mirrored_node_keeps_its_front_face(project):
    add_model_scene(project, "m.gltf", make_gltf_files([{"scale": [-1, 1, 1], "mesh": 0}]),
                    make_shader("in vec3 world_normal;", "world_normal, 1"), cull=True)
    assert render_rows(project)[0][:4] == [0, 0, 255, 255]


@pytest.mark.parametrize("tangent, expected", [(None, [255, 0, 255]), ([0, 1, 0, -1], [0, 255, 0])])
def test_tangents_are_kept_or_computed(project, tangent, expected):
    add_model_scene(project, "m.gltf", make_gltf_files([{"mesh": 0}], tangent=tangent),
                    make_shader("in vec4 world_tangent;", "world_tangent.xyw, 1"))
    assert render_rows(project)[0][:3] == expected


def test_depth_masks_and_blending_in_the_default_material(project):
    def make_emissive_material(color, alpha, mode):
        return {"emissiveFactor": color, "alphaMode": mode,
                "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, alpha]}}
    materials = [make_emissive_material([1, 0, 0], 0.5, "BLEND"),
                 make_emissive_material([0, 1, 0], 0.4, "MASK"),
                 make_emissive_material([0, 0, 1], 0.1, "OPAQUE"),
                 make_emissive_material([1, 1, 1], 1, "OPAQUE")]
    nodes = [{"mesh": i, "translation": [0, 0, -i]} for i in range(4)]
    add_model_scene(project, "m.gltf", make_gltf_files(nodes, materials))
    assert render_rows(project)[0][:4] == pytest.approx([128, 0, 128, 255], abs=2)


@pytest.mark.parametrize("scale, width, height", [(1e-4, 64, 24), (1e5, 24, 64)])
def test_the_default_camera_fits_any_model(project, scale, width, height):
    nodes = [{"mesh": 0, "scale": [scale] * 3, "translation": [scale * 50, 0, 0]}]
    add_model_scene(project, "m.gltf", make_gltf_files(nodes), make_shader("", "1"), camera={},
                    width=width, height=height)
    rows = [row[::4] for row in render_rows(project)]
    assert not any(rows[0] + rows[-1] + [row[0] + row[-1] for row in rows])
    assert sum(map(bool, sum(rows, []))) > 24 * 24 / 4


def test_a_later_pass_reads_the_depth(project):
    passes = [{"name": "z", "mesh": "m.obj", "camera": FRONT_CAMERA | {"near": 4, "far": 8}}]
    project.technique("t", {"passes": passes, "fragment": "main.frag", "cases": [{"name": "a"}],
                            "textures": {"depth": {"pass": "z", "depth": True}}},
                      {"m.obj": QUAD_OBJ, "côté 1.mtl": "newmtl m",
                       "main.frag": make_shader("uniform sampler2D depth;",
                                                "texture(depth, vec2(.5)).r")})
    assert render_rows(project)[0][0] == 64


def test_a_shader_that_reads_no_material_needs_no_mtl_file(project):
    add_model_scene(project, "m.obj", {"m.obj": QUAD_OBJ}, make_shader("", "1"))
    assert render_rows(project)[0][0] == 255


def test_models_from_other_tools(project):
    files = ["OBJ/spider.obj", "OBJ/testline.obj", "OBJ/cube_with_vertexcolors.obj",
             "glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf",
             "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb"]
    cases = [{"name": file.split("/")[-1], "mesh": str(MODELS / file)} for file in files]
    project.technique("t", {"width": 64, "height": 64, "cases": cases}, {})
    records = project.check(status=1)
    assert {record["status"] for record in records.values()} == {"new"}
    assert any(path.endswith("SpiderTex.jpg") for path in records["t/spider.obj"]["inputs"])
    assert records["t/BoxTextured.glb"]["digest"] == records["t/BoxTextured.gltf"]["digest"]


@pytest.mark.parametrize("mesh, files, expected_text", [
    ("m.obj", {}, "m.obj: No such file"),
    ("m.fbx", {"m.fbx": ""}, "must be an .obj, .gltf or .glb"),
    ("m.glb", {"m.glb": "version https://git-lfs.github.com/spec/v1\n"}, "git lfs pull"),
    ("m.obj", {"m.obj": QUAD_OBJ + "\nf 1 2 99"}, "m.obj: not a usable model"),
    ("m.obj", {"m.obj": QUAD_OBJ.replace("v 1 1", "v nan 1")}, "infinite or NaN"),
    ("m.obj", {"m.obj": QUAD_OBJ, "côté 1.mtl": "newmtl m\nmap_Kd x.png"}, "x.png: No such file"),
    ("m.obj", {"m.obj": QUAD_OBJ}, "côté 1.mtl: no such file"),
    ("m.gltf", {"m.gltf": make_gltf_files([{"mesh": 0}])["m.gltf"]}, "data.bin"),
    ("m.gltf", make_gltf_files([{"mesh": 0}]) | {"the data.bin": b"short"},
     "m.gltf: not a usable model"),
    ("m.gltf", make_gltf_files([{"children": [i + 1]} for i in range(1001)] + [{"mesh": 0}]),
     "limit of 1000"),
], ids=range(10))
def test_an_invalid_model_is_rejected(project, mesh, files, expected_text):
    add_model_scene(project, mesh, files)
    assert expected_text in get_input_error(project)


def require_extensions(files, names):
    document = json.loads(files["m.gltf"]) | {"extensionsUsed": names, "extensionsRequired": names}
    return files | {"m.gltf": json.dumps(document)}


@pytest.mark.parametrize("mesh", ["m.gltf", "m.glb"])
def test_an_unimplemented_required_extension_is_rejected_by_name(project, mesh):
    files = require_extensions(make_gltf_files([{"mesh": 0}]), [
        "EXT_mesh_gpu_instancing", "KHR_texture_transform", "KHR_materials_unlit"])
    chunk = files["m.gltf"].encode()
    chunk += b" " * (-len(chunk) % 4)
    files["m.glb"] = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(chunk), len(chunk),
                                 b"JSON") + chunk
    add_model_scene(project, mesh, files)
    assert (f"{mesh}: extensionsRequired names EXT_mesh_gpu_instancing, KHR_materials_unlit,"
            in get_input_error(project))


@pytest.mark.parametrize("base, emissive, status", [
    ({"scale": [2, 2]}, {"scale": [2, 2]}, 0), ({"scale": [2, 2]}, {"scale": [3, 3]}, 2),
    ({}, {"rotation": 1}, 2), ({"texCoord": 1}, {"texCoord": 1}, 2)])
def test_a_required_texture_transform_must_be_representable(project, base, emissive, status):
    textures = [{"index": 0, "extensions": {"KHR_texture_transform": transform}}
                for transform in [base, emissive]]
    material = {"pbrMetallicRoughness": {"baseColorTexture": textures[0]},
                "emissiveTexture": textures[1]}
    write_png(project.root / "techniques/t/map.png", TEXTURE_ROWS)
    files = make_gltf_files([{"mesh": 0}], [material], "map.png")
    add_model_scene(project, "m.gltf", require_extensions(files, ["KHR_texture_transform"]))
    result = project.run("render", "t/a", "-o", "out.png", status=status)
    assert ("materials[0] requires KHR_texture_transform" in result.stderr) == (status == 2)


def test_a_model_that_requires_draco_is_drawn(project):
    add_model_scene(project, MODELS / "glTF2/draco/2CylinderEngine.gltf", {},
                    width=32, height=32, camera={})
    assert len({value for row in render_rows(project) for value in row}) > 10

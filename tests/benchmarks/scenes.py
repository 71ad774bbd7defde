"""What scenes without C cost: small cases against the same ones in C, and very large models."""

import argparse
import json
import math
import struct
import tempfile
import time
from array import array
from functools import partial
from pathlib import Path

from benchmark_support import (GLASSAY, approve_new, measure_peak_megabytes, run_silently,
                               time_interleaved, write_technique)

SHADER = """uniform float gain; in vec2 uv; out vec4 pixel;
void main() { pixel = vec4(0.1 + gain * uv, 0.5, 1.0); }
"""
BARE_C = """#include <glassay/glassay.h>
static void draw(Ga *ga, const GaFrame *frame) {
    ga_use(ga, ga_program(ga, (GaProgramDesc){.fragment = "main.frag"}));
    ga_uniform_float(ga, "gain", ga_param(ga, "gain"));
    ga_draw_fullscreen(ga);
}
const GaTechnique glassay_technique = {.api_version = GA_API_VERSION, .draw = draw,
                                       .params = (const GaParam[]){{"gain"}, {0}}};
"""


def measure_small_cases(suite: Path, count: int) -> None:
    cases = [{"name": str(i), "params": {"gain": 0.5 + i / count}} for i in range(count)]
    manifest: dict[str, object] = {"width": 64, "height": 64, "cases": cases}
    write_technique(suite, "shaders", manifest | {"fragment": "main.frag"}, {"main.frag": SHADER})
    write_technique(suite, "c", manifest, {"main.frag": SHADER, "technique.c": BARE_C})
    check = approve_new(suite)
    seconds = time_interleaved({name: partial(run_silently, *check, name, "-j", 1)
                                for name in ("shaders", "c")}, 3)
    print(f"{count} small cases: {seconds['shaders'] / count * 1e3:.1f} ms each without C, "
          f"{seconds['shaders'] / seconds['c']:.2f} times the same three calls from C")


def write_height_field(directory: Path, triangles: int) -> None:
    """A height field, as an OBJ file with no normals and as a GLB file with them."""
    side = math.ceil(math.sqrt(triangles / 2)) + 1
    positions, normals, indices = array("f"), array("f"), array("I")
    for row in range(side):
        for column in range(side):
            x, z = 12 * column / side, 12 * row / side
            positions.extend((x, math.sin(x) + math.sin(z), z))
            normals.extend((-math.cos(x), 1, -math.cos(z)))
            if row and column:
                index = row * side + column
                indices.extend((index, index - side, index - 1, index - 1, index - side,
                                index - side - 1))
    with open(directory / "hills.obj", "w") as obj:
        obj.writelines(f"v {x:.6f} {y:.6f} {z:.6f}\n" for x, y, z in zip(*[iter(positions)] * 3))
        obj.writelines(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in zip(*[iter(indices)] * 3))
    size, data = 4 * len(positions), positions.tobytes() + normals.tobytes() + indices.tobytes()
    vectors = {"bufferView": 0, "componentType": 5126, "count": side * side, "type": "VEC3"}
    text = json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "accessors": [vectors, vectors | {"byteOffset": size},
                      {"bufferView": 0, "byteOffset": 2 * size, "componentType": 5125,
                       "count": len(indices), "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data)}]}).encode()
    text += b" " * (-len(text) % 4)
    (directory / "hills.glb").write_bytes(
        struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text +
        struct.pack("<I4s", len(data), b"BIN") + data)


def measure_large_model(suite: Path, triangles: int) -> None:
    cases = [{"name": kind, "mesh": f"hills.{kind}"} for kind in ("obj", "glb")]
    write_height_field(write_technique(suite, "hills", {"cases": cases}, {}), triangles)
    for kind in ("obj", "glb"):
        start = time.perf_counter()
        megabytes = measure_peak_megabytes(GLASSAY, "render", f"hills/{kind}", "--suite", suite,
                                           "-o", suite / f"{kind}.png")
        if not (suite / f"{kind}.png").exists():
            raise SystemExit(f"hills.{kind} was not drawn")
        print(f"{triangles} triangles, {kind}: {time.perf_counter() - start:.1f} s, "
              f"{megabytes:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--triangles", type=int, nargs="*", default=[500_000, 5_000_000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        measure_small_cases(Path(directory) / "small", options.cases)
        for triangles in options.triangles:
            measure_large_model(Path(directory) / str(triangles), triangles)


if __name__ == "__main__":
    main()

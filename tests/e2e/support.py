"""Paths and small helpers for the end-to-end tests."""

import os
from pathlib import Path

import png

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("GLASSAY", ROOT / "build" / "glassay"))

FAILURE_FIXTURE = (ROOT / "tests/fixtures/failure_fixture.c").read_text()
GRADIENT = """#version 330 core
uniform float gain = 1.0;
out vec4 pixel;
void main() { pixel = vec4(gain * gl_FragCoord.xy / 64.0, 0.5, 1.0); }
"""


def make_environment(extra=None):
    """Plugins and shaders are cached in the build directory, away from the user's own cache."""
    return os.environ | {"GLASSAY_CACHE": str(ROOT / "build" / "test-cache")} | (extra or {})


def read_png(path):
    """Rows of RGBA samples and the bit depth, from a decoder that is not glassay's."""
    _, _, rows, info = png.Reader(bytes=Path(path).read_bytes()).asRGBA()
    return [list(row) for row in rows], info["bitdepth"]


def write_png(path, rows, bits=8):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        width = len(rows[0]) // 4
        writer = png.Writer(width, len(rows), greyscale=False, alpha=True, bitdepth=bits)
        writer.write(file, rows)


def index_by_name(items):
    return {item["name"]: item for item in items}


def get_statuses(records):
    return {name: record["status"] for name, record in records.items()}

"""The generator of the GL wrappers rejects a registry that it cannot classify."""

import subprocess
import sys
from importlib.resources import files

import pytest

from support import ROOT

GENERATOR = ROOT / "harness/instrument/generator/generate.py"


@pytest.mark.parametrize("name, parameter, expected_message", [
    ("glDrawMeshTasks", "count", "glDrawMeshTasks looks like a draw or a transfer"),
    ("glTexSubImage4D", "width", "glTexSubImage4D looks like a draw or a transfer"),
    ("glDrawArraysTiled", "tile", "DrawArguments has no field for ['tile']")])
def test_an_unclassified_command_fails_the_build(tmp_path, name, parameter, expected_message):
    registry = (files("glad.files") / "gl.xml").read_text(encoding="utf-8-sig")
    registry = registry.replace("</commands>", f"""
        <command><proto>void <name>{name}</name></proto>
        <param><ptype>GLuint</ptype> <name>{parameter}</name></param></command></commands>
        <feature api="gl"><require><command name="{name}"/></require></feature>""")
    (tmp_path / "gl.xml").write_text(registry, encoding="utf-8")
    result = subprocess.run(
        [sys.executable, "-B", GENERATOR, tmp_path, "--registry", tmp_path / "gl.xml"],
        capture_output=True, text=True, check=False)
    assert result.returncode == 1 and expected_message in result.stderr
    assert not (tmp_path / "gl_wrappers.c").exists()

"""An installed tree, moved elsewhere, and plugins built against it by the user."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from support import BINARY, ROOT, make_environment, read_png
from test_applications import check_example

PLUGIN = """#include <glassay/glassay.h>
%s
static void draw(Ga *ga, const GaFrame *frame) {
    ga_pass(ga, (GaPass){.clear = ga_vec4(1, 0, 0, 1)});
    %s
}
const GaTechnique glassay_technique = {.api_version = %s, .draw = draw};
"""


def call(*command, status=0, cwd=None, **env):
    result = subprocess.run(list(map(str, command)), cwd=cwd, env=make_environment(env), text=True,
                            capture_output=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def make(*arguments):
    """The build is not rebuilt, because other tests are running it."""
    build = os.path.relpath(BINARY.parent, ROOT)
    call("make", "-C", ROOT, "-o", "all", f"BUILD={build}", *arguments, MAKEFLAGS="")


def check_user_built_plugins(project, prefix):
    flags = shlex.split(call("pkg-config", "--cflags", "--libs", "glassay",
                             PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig")))
    project.technique("t", {"plugin": "../../t.so", "allow_blank": True, "width": 3, "height": 2,
                            "cases": [{"name": "a"}]}, {})

    def render_plugin(parts, libraries, status):
        source = project.write("t.c", PLUGIN % parts)
        call("cc", "-shared", source, "-o", project.root / "t.so", *flags, *libraries)
        return call(prefix / "bin/glassay", "render", "t/a", "-o", "plugin.png", cwd=project.root,
                    status=status)

    render_plugin(("", "", "GA_API_VERSION"), [], status=0)
    rows, _ = read_png(project.root / "plugin.png")
    assert rows == [[255, 0, 0, 255] * 3] * 2
    for parts, libraries, expected_error in [
            (("", "", "99"), [], "is for API version 99"),
            (("void ga_future(void);", "ga_future();", "2"), [], "ga_future, which this glassay"),
            (("extern void (*glad_glFuture)(void);", "glad_glFuture();", "2"), [], "API version"),
            (("#undef glFlush\nvoid glFlush(void);", "glFlush();", "1"), [], "drop -lGL"),
            (("#undef glFlush\nvoid glFlush(void);", "glFlush();", "1"), ["-lGL"], "libGL.so")]:
        assert expected_error in render_plugin(parts, libraries, status=2)


def check_help_files(project, prefix):
    program = prefix / "bin/glassay"
    page = (prefix / "share/man/man1/glassay.1").read_text().replace("\\-", "-")
    commands = sorted(path.stem[4:].replace("_", "-") for directory in ("harness", "perf")
                      for path in (ROOT / directory).rglob("cmd_*.c"))
    for command in commands:
        assert f"glassay {command}" in page
        assert all(option in page for option in re.findall(
            r"^  (--[a-z-]+)", call(program, command, "--help"), re.MULTILINE))

    def complete(*words):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                  '_glassay "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
        return call("bash", "-c", script, prefix / "share/bash-completion/completions/glassay",
                    program, *words, cwd=project.root).split()
    assert sorted(complete("")) == commands
    assert complete("new", "--k") == ["--kind"]
    assert complete("check", "--suite", "builtin", "mirror/sten") == ["mirror/stencil"]
    assert complete("check", "--out", "") == []
    assert "pkg-config" in complete("render", "-o", "a.png", "--", "pkg-conf")
    assert complete("render", "--", "viewer", "--") == []


def test_a_moved_install(project, tmp_path):
    """One test, as an install takes seconds and each pytest worker would need its own."""
    make("install", f"DESTDIR={tmp_path}/it's é", "PREFIX=/opt/x")
    prefix = tmp_path / "moved here"
    shutil.move(tmp_path / "it's é/opt/x", prefix)
    assert not any(path.is_symlink() for path in prefix.rglob("*"))
    program = prefix / "bin/glassay"

    call(program, "check", "--suite", "builtin", "mirror/stencil", cwd=project.root, CC="false")
    call(program, "new", "n", "--kind", "c", cwd=project.root)
    call(program, "render", "n/thin", "-o", "a.png", cwd=project.root)
    check_user_built_plugins(project, prefix)
    check_help_files(project, prefix)
    project.binary = program
    check_example(project, prefix / "share/glassay/examples")

    (prefix / "bin/other").write_text("")
    make("uninstall", f"PREFIX={prefix}")
    assert [path.name for path in prefix.rglob("*") if path.is_file()] == ["other"]


@pytest.mark.parametrize("key", ["fragment", "mesh"])
def test_keys_for_shaders_are_rejected_beside_c(project, key):
    project.technique("t", {key: "x", "cases": [{"name": "a"}]},
                      {"technique.c": "int unused;\n"})
    assert "without C" in project.run("render", "t/a", "-o", "a.png", status=2).stderr

"""Broken files and wrong calls get one clear message."""

import json
import os

import pytest

from support import FAILURE_FIXTURE, GRADIENT, ROOT, read_png


@pytest.mark.parametrize("text, words", [
    ('{"cases": [\n  {"name": "a",}]}', "cases.json:2:"),
    ('{"cases": [{"name": "a", "widht": 4}]}', "unknown key 'widht'; did you mean 'width'"),
    ('{"cases": [{"name": "a", "width": 16385}]}', "cases[0].width: 16385 is past the limit"),
    ('{"cases": [{"name": "a", "width": "4"}]}', "must be of type"),
    ('{"cases": [{"name": "a"}, {"name": "a"}]}', "two cases are named"),
    ('{"cases": [{"name": "../a"}]}', "cannot be a name"),
    ('{"width": 1, "width": 2, "cases": []}', "stands twice"),
    ('{"cases": []}', "cases"), ("[]", "object"), ("", "not valid JSON"),
    ('{"cases": []}'.encode("utf-16"), "UTF-8")])
def test_a_broken_manifest_names_file_and_cause_and_voids_the_last_run(project, text, words):
    project.shader("s")
    project.write("glassay-out/results.json", '{"tool": "glassay", "complete": true}')
    project.write("techniques/s/cases.json", text)
    message, = project.run("check", status=2).stderr.splitlines()
    assert "s/cases.json" in message and words in message
    assert project.results()["complete"] is False


MANIFEST = '{"fragment": "main.frag", "cases": [{"name": "a"}]}'


@pytest.mark.parametrize("file, text", [
    ("case.json", "{"), ("Cases.json", "{"), ("cases.json.txt", "{"), ("cases.json ", "{"),
    ("csaes.json", MANIFEST), ("manifest.json", MANIFEST), ("inner/cases.json", MANIFEST)])
def test_a_misnamed_manifest_is_an_error(project, file, text):
    project.shader("s")
    project.write(f"techniques/lost/{file}", text)
    for words in ["check"], ["list", "*"], ["list", "lost"], ["approve", "--prune"]:
        message, = project.run(*words, status=2).stderr.splitlines()
        assert "techniques/lost has no cases.json" in message and f"'{file}'" in message
    assert project.run("list", "s").stdout == "s/a\n"


def test_a_manifest_that_links_to_nothing_is_an_error(project):
    project.shader("s")
    project.write("techniques/lost/main.frag", GRADIENT).with_name("cases.json").symlink_to("gone")
    assert "lost/cases.json" in project.run("list", status=2).stderr


def test_a_folder_of_shared_files_needs_no_manifest(project):
    project.shader("s")
    for file in "main.frag", "cases.glsl", "case.obj", "faces.json", "deep/cases.json":
        project.write(f"techniques/common/{file}", '{"cases": 3}')
    for file in "common/cases.json~", "common/.cases.json", ".off/case.json", "s/old.json":
        project.write(f"techniques/{file}", MANIFEST)
    project.write("techniques/common/cases.schema.json",
                  (ROOT / "harness/suite/cases.schema.json").read_text())
    assert project.run("list").stdout == "s/a\n"


@pytest.mark.parametrize("arguments, words", [
    (["check", "t/nnoe"], "did you mean 't/none'"), (["list", "zz*"], "no case"),
    (["check", "--set", "sied=3"], "did you mean 'side'"), (["check", "--set", "side=99"], "to 40"),
    (["check", "--set", "failure=x"], "one of"), (["check", "--set", "mutant=x"], "mutant 'x'"),
    (["check", "--set", "width=0"], "below"), (["check", "--set", "side"], "KEY=VALUE"),
    (["check", "--driver", "x"], "unknown driver"), (["check", "--driver", "gpu:63"], "gpu:63"),
    (["check", "--suite", "."*2], "not a suite"), (["check", "-j", "0"], "-j"),
    (["chekc"], "did you mean 'check'"), (["render", "t/none"], "-o"), (["approve"], "no run")])
def test_a_wrong_call_is_exit_2(project, arguments, words):
    project.failure_fixture("none")
    result = project.run(*arguments, status=2)
    assert words in result.stdout + result.stderr


@pytest.mark.parametrize("line", [
    "list zz", "list --bogus", "render s/a", "approve", "drivers --driver x", "chekc"])
def test_a_wrong_call_with_json_prints_its_error_as_json(project, line):
    project.shader("s")
    refused = project.run(*line.split(), "--json", status=2)
    assert refused.stderr == f"glassay: {json.loads(refused.stdout)['error']}\n"
    assert project.run(*line.split(), status=2).stdout == ""


def test_a_shader_error_points_at_the_included_file_once(project):
    project.shader("s", GRADIENT.replace("out vec4", '#include "lib/é.glsl"\nout vec4'),
                   cases=[{"name": "a"}, {"name": "b"}])
    project.write("techniques/s/lib/é.glsl", "/* one\n two */\nfloat f() { return oops; }\n")
    assert project.run("check", status=1).stdout.count("lib/é.glsl:3: error: `oops'") == 1
    project.write("techniques/s/lib/é.glsl", '#include "../main.frag"\n')
    assert "include cycle" in project.run("check", status=2).stdout


@pytest.mark.parametrize("file, content, words", [
    ("a.png", lambda old: old[:len(old) // 2], "truncated"),
    ("a.png", lambda old: b"", "not a PNG"),
    ("a.png", lambda old: b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ("index.json", lambda old: b"<<<<<<< HEAD\n" + old, "index.json:1:1")])
def test_a_broken_golden_fails_and_is_left_alone(project, file, content, words):
    project.shader("s")
    project.approve_all()
    golden = project.root / "golden/s" / file
    golden.write_bytes(content(golden.read_bytes()))
    before = project.read_goldens()
    result = project.run("check", status=None)
    assert result.returncode in (1, 2) and words in result.stdout + result.stderr
    assert project.read_goldens() == before


@pytest.mark.parametrize("source, words", [
    ("int x = ;", "technique.c:1"), ("int x;", "does not export glassay_technique")])
def test_a_broken_plugin_is_exit_2(project, source, words):
    project.technique("t", {"cases": [{"name": "a"}]}, {"technique.c": source})
    result = project.run("check", status=2)
    assert words in result.stdout + result.stderr


def test_a_plugin_follows_its_header_whatever_the_dates_say(project):
    source = '#include "my side.h"\n' + FAILURE_FIXTURE.replace(".value = 8", ".value = SIDE")
    project.technique("t", {"cases": [{"name": "a"}]},
                      {"technique.c": source, "my side.h": "#define SIDE 8\n"})
    project.approve_all()
    header = project.root / "techniques/t/my side.h"
    dates = header.stat()
    header.write_text("#define SIDE 9\n")
    os.utime(header, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    project.check(status=1)


def test_without_osmesa_the_default_is_llvmpipe(project):
    project.shader("s")
    hidden = {"LD_LIBRARY_PATH": str(project.write("lib/libOSMesa.so.8", "broken").parent)}
    assert project.json("check", status=1, env=hidden)["driver"]["name"] == "llvmpipe"
    assert "libosmesa6" in project.run("check", "--driver", "osmesa", status=2, env=hidden).stderr


def test_crlf_and_a_byte_order_mark_change_nothing(project):
    project.shader("s")
    project.approve_all()
    for path in (project.root / "techniques/s").iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    project.check()


def test_render_writes_top_down_from_any_folder_of_the_suite(project):
    project.shader("s")
    project.run("render", "s/a", "-o", "a b.png", "--set", "width=8")
    rows, _ = read_png(project.root / "a b.png")
    assert len(rows[0]) == 8 * 4 and rows[0][1] > rows[-1][1]
    project.root = project.root / "techniques/s"
    assert project.run("list").stdout == "s/a\n"


def test_every_command_has_help_with_examples(project):
    usage = project.run("--help").stdout
    commands = [line.split()[0] for line in usage.splitlines() if line.startswith("  ")]
    assert {"check", "approve", "render", "list", "drivers"} <= set(commands)
    for command in commands:
        assert f"  glassay {command}" in project.run(command, "--help").stdout.split("Example")[1]

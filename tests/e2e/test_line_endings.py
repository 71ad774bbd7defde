"""Line endings and a byte order mark in text inputs do not invalidate a run."""

import shutil

import pytest

from support import GRADIENT

BOM = b"\xef\xbb\xbf"
EXACT_DIGEST = "f93b1127b9e86f430488af5e24ebe07f"  # XXH3 of GRADIENT with a BOM and CRLF


def create_suite(project):
    project.write("techniques/shared.glsl", b"// Latin-1: \xe9\n")
    project.shader("s", GRADIENT + '#include "../shared.glsl"\n')
    project.failure_fixture("none")


def convert_text_files(project, to_windows):
    for path in [*project.root.glob("techniques/**/*.*"), *project.root.glob("golden/*/*.json")]:
        text = path.read_bytes().removeprefix(BOM).replace(b"\r\n", b"\n")
        path.write_bytes(BOM + text.replace(b"\n", b"\r\n") if to_windows else text)


@pytest.mark.parametrize("run_on_windows", [False, True])
def test_approve_accepts_a_run_from_a_converted_checkout(project, run_on_windows):
    create_suite(project)
    convert_text_files(project, run_on_windows)
    project.check("--out", "artifact", status=1)
    convert_text_files(project, not run_on_windows)
    project.run("approve", "--from", "artifact")
    project.check()


def test_merge_and_resume_accept_a_converted_checkout(project):
    create_suite(project)
    project.approve_all()
    project.check("--shard", "1/2", "--out", "first")
    convert_text_files(project, True)
    project.check("--shard", "2/2", "--out", "second")
    assert len(project.json("merge", "first", "second")["cases"]) == 2
    project.check("--shard", "1/2", "--out", "first", "--resume")


@pytest.mark.parametrize("name, prefix", [
    ("buffer.bin", b"samples"), ("table", b"\x00\x01"), ("texture", b"P5 2 1 255\nA")])
def test_binary_inputs_are_compared_exactly(project, name, prefix):
    project.shader("s", cases=[{"name": "a"}, {"name": "b"}])
    for index, suffix in (1, b"\r"), (2, b"\n"):
        project.write(f"techniques/s/{name}", prefix + suffix)
        project.check("--shard", f"{index}/2", "--out", f"shard{index}", status=1)
    assert "not shards of one run" in project.run("merge", "shard1", "shard2", status=2).stderr


def test_approve_accepts_the_exact_digests_that_version_0_2_0_stored(project):
    project.shader("s")
    normalized_digest = project.check(status=1)["s/a"]["inputs"]["techniques/s/main.frag"]
    shutil.move(project.out, project.root / "artifact")
    convert_text_files(project, True)
    results = project.root / "artifact/results.json"
    assert normalized_digest != EXACT_DIGEST
    results.write_text(results.read_text().replace(normalized_digest, EXACT_DIGEST))
    project.run("approve", "--from", "artifact")

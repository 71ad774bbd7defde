"""--resume after SIGKILL."""

import time

import pytest

from mock_worker import consume_render_log, create_mock_suite, read_images, strip_durations

BEHAVIORS = {"a": "pass", "wrong": "wrong", "b": "pass", "gate": "wait", "c": "pass"}


def kill_at_the_gate(project, *more):
    process = project.start("check", "-j1", *more)
    log = project.root / "render_log.txt"
    deadline = time.monotonic() + 300
    while not (log.exists() and "3" in log.read_text().split()):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)
    process.kill()
    process.communicate()
    consume_render_log(project)
    assert not project.results()["complete"]


def test_a_killed_run_resumed_equals_one_that_was_not(project):
    create_mock_suite(project, BEHAVIORS | {"wrong": "pass"})
    (project.root / "golden/t/b.png").write_bytes((project.root / "golden/t/a.png").read_bytes())
    (project.root / "golden/t/wrong.png").unlink()  # new, and still awaiting its second render
    kill_at_the_gate(project)
    with open(project.out / "journal.jsonl", "a") as journal:
        journal.write('["1 t/gate",{"requ')
    project.write("glassay-out/images/t/.glassay-abc123", "half a picture")
    (project.root / "enable_failures").unlink()
    resumed = project.json("check", "--resume", status=1)
    assert sorted(consume_render_log(project)) == [1, 3, 4]
    whole = project.json("check", "--out", "whole", status=1)
    assert list(strip_durations(resumed).items()) == list(strip_durations(whole).items())
    assert resumed["summary"] == whole["summary"] == {"pass": 3, "fail": 1, "new": 1}
    assert resumed["complete"] and resumed["driver"]["renderer"] == whole["driver"]["renderer"]
    assert read_images(project.out) == read_images(project.root / "whole")
    assert not (project.out / "journal.jsonl").exists()


def test_resume_refuses_changed_inputs_and_loses_nothing(project):
    create_mock_suite(project, BEHAVIORS)
    kill_at_the_gate(project)
    (project.root / "enable_failures").unlink()
    before = read_images(project.out), (project.out / "journal.jsonl").read_bytes()

    def refusal(*arguments):
        return project.run("check", "--resume", *arguments, status=2).stderr

    assert "options" in refusal("--exact")
    assert "options" in refusal("--set", "id=1")
    assert "the driver" in refusal("--driver", "softpipe")
    assert "list of cases" in refusal("t/a")
    assert "shard" in refusal("--shard", "1/2")
    for name in ["golden/t/a.png", "golden/t/index.json", "techniques/t/cases.json"]:
        original = (project.root / name).read_bytes()
        project.write(name, original + b"\n")
        assert "golden" in refusal()
        project.write(name, original)
    assert (read_images(project.out), (project.out / "journal.jsonl").read_bytes()) == before
    assert consume_render_log(project) == []
    assert project.check("--resume", status=1)["t/wrong"]["status"] == "fail"
    assert sorted(consume_render_log(project)) == [3, 4]


def test_resume_sees_a_changed_include_outside_the_technique(project):
    project.write("techniques/common/tint.glsl", "const float tint = 0.5;\n")
    project.shader("s", '#version 330 core\n#include "../common/tint.glsl"\nout vec4 pixel;\n'
                   "void main() { pixel = vec4(gl_FragCoord.xy / 64.0, tint, 1.0); }\n")
    create_mock_suite(project, BEHAVIORS, approved=False)
    kill_at_the_gate(project)
    project.write("techniques/common/tint.glsl", "const float tint = 0.7;\n")
    assert "tint.glsl has changed" in project.run("check", "--resume", status=2).stderr


@pytest.mark.parametrize("earlier", [False, True])
def test_resume_with_nothing_to_resume_runs_everything(project, earlier):
    create_mock_suite(project, {"a": "pass", "b": "pass"}, approved=earlier)
    assert "no interrupted run" in project.run("check", "--resume", status=int(not earlier)).stderr
    assert set(consume_render_log(project)) == {0, 1}

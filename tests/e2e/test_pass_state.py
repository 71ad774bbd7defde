"""A ga_ call that creates or reads a resource leaves the state of the current pass unchanged."""

import json

from support import GRADIENT, ROOT

# The state_changes counter of each call's frame, as version 0.2.0 stores it in a baseline.
STATE_CHANGES = {"target": 50, "multisampled_target": 40, "blit": 35, "mesh_bind": 43, "read": 32,
                 "read_buffer": 32, "capture_mesh": 34}


def add_technique(project, calls, **params):
    cases = [{"name": call, "params": {"call": call} | params} for call in calls]
    project.technique("t", {"width": 16, "height": 16, "cases": cases}, {
        "technique.c": (ROOT / "tests/fixtures/pass_state.c").read_text(), "main.frag": GRADIENT,
        "capture.vert": "out vec3 first, second;\n"
                        "void main() { first = second = vec3(0); gl_Position = vec4(0); }\n"})


def test_resource_calls_preserve_state_and_bindings(project):
    calls = [*STATE_CHANGES, "target_with_unpack_buffer"]
    add_technique(project, calls)
    messages = {name: "new" if record["status"] == "new" else record["message"]
                for name, record in project.check(status=1).items()}
    assert messages == {f"t/{call}": "new" for call in calls}


def test_restoring_state_does_not_change_counters(project):
    add_technique(project, STATE_CHANGES, check_state=False)
    project.run("bench", "--seconds", 0, "--save-counters", "counters.json")
    baseline, = json.loads((project.root / "counters.json").read_text())["fingerprints"].values()
    assert {name.removeprefix("t/"): counters["state_changes"]
            for name, counters in baseline["cases"].items()} == STATE_CHANGES

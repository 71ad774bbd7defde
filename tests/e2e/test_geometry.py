"""Compute and tessellation: unordered execution, missing features and large meshes."""

from support import ROOT


def test_atomics_and_shared_memory_give_one_image_on_any_number_of_threads(project):
    def get_digests(thread_count):
        records = project.check("particles/frame_130", "compute_blur/odd_size", "--suite", ROOT,
                                "--env", f"LP_NUM_THREADS={thread_count}")
        return {name: record["digest"] for name, record in records.items()}
    assert get_digests(0) == get_digests(3) == get_digests(8)


def test_a_driver_without_a_stage_skips_the_case_and_names_what_it_needs(project):
    required_versions = {"tessellation/quads": "4.0", "compute_blur/shared": "4.3",
                         "particles/frame_15": "4.3", "instancing/indirect": "4.3"}
    records = project.check(*required_versions, "hypercube/cube", "--suite", ROOT,
                            "--driver", "softpipe")
    assert records.pop("hypercube/cube")["status"] == "pass"
    assert {name: (record["status"], record["message"]) for name, record in records.items()} == {
        name: ("skip", f"needs OpenGL {version}") for name, version in required_versions.items()}


def test_a_capture_grows_to_hold_every_triangle(project):
    project.copy_builtin("hypercube", goldens=False)
    records = project.check("hypercube/six", "--set", "dimensions=8", status=1)
    metrics = {each["what"]: each for each in records["hypercube/six"]["invariants"]}
    assert all(each["ok"] for each in metrics.values())
    assert metrics["triangles"]["value"] > 1 << 14
    assert metrics["vertices in their places"]["value"] == 256
    assert metrics["edges in their places"]["value"] == 1024

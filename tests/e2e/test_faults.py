"""Every fault is detected by a cheap built-in case, and reaches every form of its GL calls."""

import pytest

from support import ROOT, index_by_name

DETECTING_CASES = {
    "alpha_to_coverage/ramp": ["alpha_to_coverage_ignored", "color_mask_ignored"],
    "antialiasing/star_msaa": ["multisampling_ignored"],
    "billboards/facing": ["primitive_id_zero"],
    "billboards/subdivided_twice": ["end_primitive_ignored"],
    "blending/discard": ["discard_ignored"],
    "blending/equations_float": ["repeat_as_clamp"],
    "blending/fog": ["depth_equal_fails"],
    "blending/logic": ["logic_op_ignored"],
    "blending/sorted": ["wrong_blend_factor"],
    "compute_blur/odd_size": ["last_work_group_dropped", "barrier_ignored", "image_store_shifted"],
    "decals/shallow": ["polygon_offset_ignored"],
    "deferred/gbuffer_normal": ["half_precision_uniforms", "attachments_swapped"],
    "hair/unshadowed": ["depth_mask_ignored"],
    "hdr/rgb9e5": ["stale_texture"],
    "instancing/buffer_texture": ["instance_id_even"],
    "instancing/tiles": ["derivatives_doubled"],
    "lighting/point": ["stale_matrix", "perspective_ignored", "front_face_flipped"],
    "lightning/fading": [
        "last_instance_dropped", "divisor_doubled", "stale_buffer", "blending_ignored",
        "blend_equation_ignored"],
    "mirror/stencil": ["depth_range_ignored"],
    "outline/inverted_hull": ["culling_ignored"],
    "particles/closed_form": ["geometry_output_cut"],
    "particles/frame_15": ["storage_range_halved", "atomic_returns_new"],
    "planar_shadow/point": ["stencil_test_ignored"],
    "probe_submit/batched": ["vertex_offset_ignored"],
    "raster_rules/impostors": [
        "last_triangle_dropped", "stale_uniform", "pixel_centre_integer", "fragment_depth_ignored",
        "low_precision_color", "depth_test_ignored"],
    "raster_rules/lines": ["last_line_dropped", "viewport_shifted", "scissor_ignored"],
    "raster_rules/polygon_modes": ["polygon_mode_ignored"],
    "raster_rules/scaled_blit": ["blit_filter_ignored"],
    "raster_rules/srgb_target": ["inexact_functions", "red_blue_swapped", "srgb_encoding_ignored"],
    "shadow_map/hard": ["shadow_compare_reversed"],
    "shadow_volumes/transform_feedback": ["feedback_cut_short"],
    "shadow_volumes/two_sided": ["stencil_wrap_as_saturate", "stencil_one_sided"],
    "shadow_volumes/z_fail_depth_clamp": ["depth_clamp_ignored"],
    "tessellation/triangles": ["last_patch_dropped", "inner_level_high", "wrong_spacing"],
    "texture_sampling/address_modes": ["mirror_and_border_ignored"],
    "texture_sampling/filters": [
        "wrong_mip_level", "mipmaps_ignored", "trilinear_as_bilinear", "linear_as_nearest"],
    "water/reflection": ["clip_plane_ignored"],
}


def test_every_fault_has_a_detecting_case(project):
    faults = [each["name"] for each in project.json("audit", "--list")["faults"]]
    assert sorted(faults) == sorted(sum(DETECTING_CASES.values(), []))


@pytest.mark.unsanitized  # test_audit.py injects faults under the sanitizers, in far less time
@pytest.mark.parametrize("case", DETECTING_CASES)
def test_each_fault_exceeds_the_cross_driver_tolerance(project, case):
    for fault in DETECTING_CASES[case]:
        results = project.json("audit", case, "--suite", ROOT, "--fault", fault, "--thorough")
        assert results["cases"][0]["faults"][0].get("picture"), fault


def add_modern_gl(project, pipeline):
    source = (ROOT / "tests/e2e/data/modern_gl/technique.c").read_text()
    manifest = {"width": 32, "height": 32, "params": {"pipeline": pipeline}}
    project.technique("modern", manifest | {"cases": [{"name": "a"}]}, {"technique.c": source})


@pytest.mark.parametrize("pipeline, fault", [
    (False, "stale_buffer"), (False, "stale_texture"), (False, "blit_filter_ignored"),
    (True, "discard_ignored"), (True, "stale_uniform"), (True, "red_blue_swapped")])
def test_faults_reach_direct_state_access_and_program_pipelines(project, pipeline, fault):
    add_modern_gl(project, pipeline)
    pairs = project.json("audit", "--fault", fault)["cases"][0]["faults"]
    assert [pair["name"] for pair in pairs if pair.get("picture")] == [fault]


@pytest.mark.parametrize("pipeline", [False, True])
def test_features_are_detected_without_attached_shaders(project, pipeline):
    add_modern_gl(project, pipeline)
    record = project.json("validate", status=None)["cases"][0]
    assert {"discard", "derivatives", "uniform_blocks", "textures", "partial_uploads",
            "blits"} <= set(record["features"])


def test_shader_faults_and_features_follow_the_preprocessor(project):
    source = """#version 330 core
        #define PASTE(a, b) a##b
        out vec4 pixel;
        void main() {
            pixel = vec4(1.0, 0.5, 0.0, 1.0);
        #if __VERSION__ < 330
            pixel.r = dFdx(gl_FragCoord.x);
        #else
            if (gl_FragCoord.x > 9.0) PASTE(dis, card);
        #endif
        }"""
    project.shader("macros", source)
    record = project.json("audit", status=None)["cases"][0]
    pairs = index_by_name(record["faults"])
    assert "derivatives_doubled" not in pairs and "derivatives" not in record["features"]
    assert pairs["discard_ignored"]["picture"] and "discard" in record["features"]

"""A fast-forwarded frame equals the fully rendered one. frame_steps.c explains the programs."""

import os
import random
import subprocess

import pytest

from support import ROOT

pytestmark = pytest.mark.unsanitized  # the preloaded library is never built with sanitizers

FRAME = 20
SKIPPED_FRAME_COUNT = FRAME - 4  # the first four are always rendered
PLAIN = "clear=7 depth_test=1 draw arrays"
OFFSCREEN = "target=1 clear=7 draw target=0 clear=7"

# Every earlier frame is skipped.
SKIPPED = {
    "plain": PLAIN,
    "clear_buffers": "clear_buffers depth_test=1 stencil_test=1 draw",
    "unused_depth": "clear=1 draw",
    "current_color": "clear=7 draw@0-12 arrays",
    "list_state": "clear=7 list@0-15 arrays bitmap",
    "texture_drawn_once": "target=1 clear=7@0-0 draw@0-0 target=0 clear=7 textured=1",
    "texture_drawn_later": "target=1 clear=7@9-9 draw@9-9 target=0 clear=7 shader=1",
    "two_passes": f"{OFFSCREEN} textured=1",
    "unsampled_binding": "target=1 clear=7 shader=0 target=2 clear=7 textured=1 target=0 clear=7 "
                         "textured=2",
    "blit": f"{OFFSCREEN} blit=1",
    "accumulating_texture": "target=1 blend=1 draw target=0 clear=7 shader=1",
    "smaller_depth": "target=5 draw target=3 clear=7 draw target=0 clear=7 textured=3",
    "query_elsewhere": "target=1 depth_test=1 query target=0 clear=7 list",
    "error": f"{PLAIN} arrays=99@9-9 get_error",
    "unread_error": f"{PLAIN} arrays=99@9-9",
}

# The first frames show what is needed later.
LEARNED = {
    "no_color_clear": "clear=6 draw",
    "no_depth_clear": "clear=1 depth_test=1 draw",
    "no_stencil_clear": "clear=3 stencil_test=1 draw",
    "scissored_clear": "scissor=1 clear=7 scissor=0 draw",
    "masked_color": "green_mask=0 clear=7 green_mask=1 draw",
    "masked_depth": "depth_mask=0 clear=7 depth_mask=1 depth_test=1 draw",
    "masked_stencil": "stencil_mask=2 clear=7 stencil_mask=255 stencil_test=1 draw",
    "discarded_clear": "discard=1 clear=7 discard=0 draw",
    "invalid_clear": "clear=15 draw",
    "readback": f"{PLAIN} read",
    "depth_readback": f"{PLAIN} read=1",
    "query": f"{PLAIN} query",
    "feedback": f"{OFFSCREEN} feedback=1",
    "selection": f"{PLAIN} select",
    "accumulation_buffer": f"{PLAIN} accumulate",
    "window_to_texture": "clear=7 textured=1 draw copy=1",
    "previous_frame": "target=1 clear=7 shader=2 draw target=2 clear=7 shader=1 target=0 clear=7 "
                      "shader=2",
    "sampled_in_list": "target=0 clear=7 list=1 target=1 clear=7 draw",
    "front_buffer": f"{PLAIN} read_front",
    "vendor_command": f"{PLAIN} vendor",
}

# Skipped rendering turns out to be needed, by this.
RELAUNCHED = {
    "late_readback": (f"{PLAIN} read@9-9", "glReadPixels"),
    "late_query": (f"{PLAIN} query@9-9", "glDrawArrays"),
    "late_feedback": (f"{OFFSCREEN} feedback=1@9-9 draw", "glDrawArrays"),
    "late_copy": (f"{PLAIN} copy=1@9-9 textured=1", "glCopyTextureSubImage2D"),
    "late_image_copy": (f"{OFFSCREEN} copy_image=1@9-9 textured=2", "glCopyImageSubData"),
    "late_mipmaps": (f"{OFFSCREEN} mipmaps=1@9-9 blit=4", "glGenerateTextureMipmap"),
    "late_texture_readback": (f"{OFFSCREEN} read_texture=1@9-9 draw", "glGetTextureImage"),
    "late_front_buffer": (f"{PLAIN} read_front@9-9", "glReadPixels"),
    "late_window_readback": (f"{PLAIN} read_window@9-9", "a read from the X server"),
    "late_vendor_command": (f"{PLAIN} vendor@9-9", "glFrameTerminatorGREMEDY"),
    "late_context": (f"context=0 {PLAIN} context=1@9-9 clear=2", "glClear"),
    "last_clear": ("clear=7@0-15 draw", "glBegin"),
    "last_depth_clear": ("clear=1 clear=2@0-15 depth_test=1 arrays", "glDrawArrays"),
    "last_frame_drawn": ("clear=7@0-15 draw@0-15", "the capture"),
    "texture_kept": ("target=1 clear=7@0-9 draw@0-9 target=0 clear=7 shader=1", "glDrawArrays"),
    "texture_kept_for_blit": ("target=1 clear=7@0-9 draw@0-9 target=0 clear=7 blit=1",
                              "glBlitFramebuffer"),
    "other_level_cleared": ("target=1 clear=7@0-9 draw@0-9 target=4 clear=1@10-99 target=0 clear=7 "
                            "textured=1", "glBegin"),
}


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("fast_forward") / "frame_steps"
    subprocess.run(["cc", "-O1", ROOT / "tests/fixtures/applications/frame_steps.c", "-o", path,
                    "-lGL", "-lX11"], check=True)
    return path


def compare_with_full_rendering(project, program, scripts, frames=(FRAME,)):
    """Checks the scripts against fully rendered goldens, and returns the records by name."""
    cases = [{"name": f"{name}_{frame}", "command": [str(program), *script.split()], "frame": frame}
             for name, script in scripts.items() for frame in frames]
    project.technique("t", {"cases": cases, "allow_blank": True}, {})
    expected = project.check(env={"GLASSAY_FAST_FORWARD": "0"}, status=1)
    assert {(record["status"], record.get("skipped_frames")) for record in expected.values()} == {
        ("new", None)}
    project.run("approve")
    records = project.check(status=None)
    for case in cases:
        name = f"t/{case['name']}"
        for key in ["digest", "gl_errors"]:
            assert records[name].get(key) == expected[name].get(key), case
        assert records[name]["status"] == "pass", case
    return {name.removeprefix("t/"): record for name, record in records.items()}


def get_values(records, key):
    return {name.rpartition("_")[0]: record.get(key) for name, record in records.items()}


def test_frames_that_reach_nothing_are_skipped(project, program):
    records = compare_with_full_rendering(project, program, SKIPPED)
    assert get_values(records, "skipped_frames") == dict.fromkeys(SKIPPED, SKIPPED_FRAME_COUNT)
    assert records[f"unread_error_{FRAME}"]["gl_errors"] == ["GL_INVALID_ENUM"]


def test_a_dependency_in_the_first_frames_costs_no_relaunch(project, program):
    records = compare_with_full_rendering(project, program, LEARNED)
    assert get_values(records, "relaunch_reason") == dict.fromkeys(LEARNED)


def test_a_later_dependency_causes_a_relaunch(project, program):
    scripts = {name: script for name, (script, _) in RELAUNCHED.items()}
    records = compare_with_full_rendering(project, program, scripts)
    assert get_values(records, "relaunch_reason") == {
        name: reason for name, (_, reason) in RELAUNCHED.items()}
    assert get_values(records, "skipped_frames") == dict.fromkeys(scripts)


def test_buffers_whose_clears_begin_in_different_frames_are_skipped(project, program):
    scripts = {"depth": "clear=1 clear=2@1-99 depth_test=1 draw",
               "window": "target=1 clear=7 draw target=0 clear=7@2-99 textured=1"}
    records = compare_with_full_rendering(project, program, scripts)
    assert get_values(records, "skipped_frames") == {"depth": FRAME - 6, "window": FRAME - 7}


def test_one_launch_serves_several_frames(project, program):
    records = compare_with_full_rendering(
        project, program, {"plain": PLAIN, "late": f"{PLAIN} read@15-15"}, frames=(10, 11, 20, 30))
    assert [records[f"plain_{frame}"]["skipped_frames"] for frame in (10, 11, 20, 30)] == [
        6, 6, 14, 23]
    assert [records[f"late_{frame}"].get("relaunch_reason") for frame in (10, 11, 20, 30)] == [
        None, None, "glReadPixels", "glReadPixels"]


def generate_script(generator):
    """Passes that mostly clear and draw, with a few steps that last only for some frames."""
    def add_frame_range(step, probability):
        if generator.random() >= probability:
            return step
        frame = generator.randrange(FRAME + 1)
        return step + generator.choice([f"@0-{frame}", f"@{frame}-99", f"@{frame}-{frame}"])

    def choose_step(names):
        return generator.choice(names.split()).replace("N", str(generator.randint(1, 3)))

    steps = []
    for target in [*generator.choices(range(1, 6), k=generator.randint(0, 3)), 0]:
        # Sampling the target's own texture is undefined.
        source = generator.choice([index for index in range(4)
                                   if index != (1 if target > 3 else target)])
        steps += [f"target={target}", add_frame_range(
            choose_step("clear=7 clear=7 clear=7 clear_buffers clear=1 clear=3"), 0.15)]
        for _ in range(generator.randint(1, 3)):
            steps.append(add_frame_range(choose_step(
                f"draw arrays list bitmap textured={source} shader={source} list={source} "
                "depth_test=1 stencil_test=1 blend=1 depth_test=0 stencil_test=0"), 0.3))
        if generator.random() < 0.4:
            steps.append(add_frame_range(choose_step(
                f"read read=1 query feedback={source} select compile copy={source} copy_image=N "
                "blit=N mipmaps=N read_texture=N replace=N scissor=1 green_mask=0 depth_mask=0 "
                "discard=1 arrays=99 get_error"), 0.8))
    # The last draw shows what the program has read.
    return " ".join([*steps, "scissor=0 green_mask=1 depth_mask=1 discard=0 arrays"])


def test_random_programs(project, program):
    """FAST_FORWARD_SEEDS=FIRST:LAST tries other programs."""
    seeds = range(*map(int, os.environ.get("FAST_FORWARD_SEEDS", "0:20").split(":")))
    scripts = {f"seed{seed}": generate_script(random.Random(seed)) for seed in seeds}
    records = compare_with_full_rendering(project, program, scripts, frames=(12, FRAME))
    for key in ["skipped_frames", "relaunch_reason"]:
        assert sum(key in record for record in records.values()) >= len(seeds) // 5

"""Each way in which a program reaches GL, ends a frame or owns a window gives the right image."""

import functools
import subprocess

import pytest

from support import BINARY, ROOT, read_png

pytestmark = pytest.mark.unsanitized  # the preloaded library is never built with sanitizers

FIXTURES = ROOT / "tests/fixtures/applications"
BUILD = BINARY.resolve().parents[1]
WIDTH, HEIGHT = 48, 32
LOADER_FLAGS = {
    "linked": ["-lGL", "-lEGL"],
    "glvnd": ["-lOpenGL", "-lGLX", "-lEGL"],
    "dlopen": ["-DLOADER_DLOPEN"],
    "epoxy": ["-DLOADER_EPOXY", "-lepoxy"],
    "glew": ["-DLOADER_GLEW", "-lGLEW", "-lGL", "-lEGL"],
    "glad": ["-DLOADER_GLAD", f"-I{BUILD}/include", f"{BUILD}/obj/glad.o", "-lGL", "-lEGL"],
    "none": [],
    "plugin": ["-DPLUGIN", "-shared", "-fPIC", "-lEGL"],
}


@pytest.fixture(scope="module")
def build_program(tmp_path_factory):
    directory = tmp_path_factory.mktemp("programs")

    @functools.cache
    def build(name, loader="linked"):
        path = directory / f"{name}_{loader}"
        subprocess.run(["cc", "-D_GNU_SOURCE", "-o", path, FIXTURES / f"reach_{name}.c",
                        *LOADER_FLAGS[loader], "-lX11"], check=True)
        return str(path)

    return build


def run_frames(project, command, *frames, **keys):
    """Returns the record and the image of each frame. No golden exists, so `check` fails."""
    cases = [{"name": str(frame), "frame": frame} for frame in frames]
    project.technique("app", {"command": command, "cases": cases} | keys, {})
    records = project.check("--jobs", 1, status=1)
    for record in records.values():
        assert record["status"] == "new", record
    return [(record, read_png(project.out / record["images"]["actual"])[0])
            for record in (records[f"app/{frame}"] for frame in frames)]


def make_pattern(frame, alpha=255, width=WIDTH, height=HEIGHT):
    background, green = [10 * frame, 0, 0, alpha], [0, 255, 0, 255]
    return ([green * (width // 2) + background * (width // 2)] * (height // 2) +
            [background * width] * (height // 2))


@pytest.mark.parametrize("loader, options", [
    ("linked", ""), ("linked", "core"), ("linked", "egl"), ("linked", "egl es"), ("glvnd", ""),
    ("dlopen", ""), ("dlopen", "get_proc_address core"), ("dlopen", "egl es"),
    ("dlopen", "egl es get_proc_address"), ("epoxy", ""), ("epoxy", "egl es"), ("glew", ""),
    ("glad", "core")])
def test_swaps_and_gl_calls_are_intercepted(project, build_program, loader, options):
    command = [build_program("window", loader), "error_in_setup", *options.split()]
    [(record, image)] = run_frames(project, command, 5)
    assert image == make_pattern(5)
    assert record["gl_errors"] == ["GL_INVALID_ENUM in glBlendEquation"]


@pytest.mark.parametrize("options, alpha", [
    ("single_buffered", 255), ("multisampled", 255), ("egl es multisampled", 255), ("srgb", 255),
    ("glx_window", 255), ("hidden", 255), ("release_before_swap", 255), ("blit_to_front", 255),
    ("egl es damage", 255), ("egl es platform_surface", 255), ("translucent", 51),
    ("egl es pbuffer", 51)])
def test_every_swap_counts_from_zero(project, build_program, options, alpha):
    results = run_frames(project, [build_program("window"), *options.split()], 0, 7)
    assert [image for _, image in results] == [make_pattern(0, alpha), make_pattern(7, alpha)]
    assert not any(record.get("gl_errors") for record, _ in results)


@pytest.mark.parametrize("options", ["", "single_buffered", "multisampled", "srgb",
                                     "multisampled srgb", "egl multisampled"])
def test_image_equals_what_the_x_server_shows(project, build_program, tmp_path, options):
    screenshot = tmp_path / "screenshot.rgb"
    [(_, image)] = run_frames(project, [build_program("shown"), str(screenshot),
                                        *options.split()], 8)
    samples = [sample for row in image for index, sample in enumerate(row) if index % 4 < 3]
    assert len(set(samples)) > 50
    assert bytes(samples) == screenshot.read_bytes()


@pytest.mark.parametrize("options", ["", "multisampled", "egl es multisampled"])
def test_capture_leaves_state_and_errors_unchanged(project, build_program, options):
    results = run_frames(project, [build_program("state"), *options.split()], 1, 6, 9)
    assert [image for _, image in results] == [make_pattern(frame) for frame in (1, 6, 9)]
    assert results[-1][0]["gl_errors"] == ["GL_INVALID_VALUE in glLineWidth"]


def test_error_after_setup_is_reported_although_the_program_reads_it(project, build_program):
    results = run_frames(project, [build_program("window"), "late_error"], 6, 7, 9)
    assert [record.get("gl_errors", []) for record, _ in results] == [
        [], ["GL_INVALID_VALUE"], ["GL_INVALID_VALUE", "GL_INVALID_VALUE in glLineWidth"]]


@pytest.mark.parametrize("options", ["", "egl es"])
def test_shared_contexts_on_other_threads(project, build_program, options):
    results = run_frames(project, [build_program("threads"), *options.split()], 2, 9)
    assert [image for _, image in results] == [make_pattern(2), make_pattern(9)]
    assert results[0][0]["gl_errors"] == ["GL_INVALID_ENUM in glCullFace"]


@pytest.mark.parametrize("frame_end, options", [
    ("finish", ""), ("finish", "four_samples"), ("finish", "pbuffer"), ("finish", "egl pbuffer"),
    ("finish", "egl es surfaceless texture float"), ("finish", "egl es surfaceless four_samples"),
    ("readback", "read_pixels"), ("readback", "egl es pbuffer read_pixels"),
    ("readback", "core texture get_tex_image")])
def test_offscreen_frames(project, build_program, frame_end, options):
    results = run_frames(project, [build_program("offscreen"), *options.split()], 0, 6,
                         frame_end=frame_end)
    assert [image for _, image in results] == [make_pattern(0, 51), make_pattern(6, 51)]


def test_trace_shows_the_framebuffer_that_is_bound_at_its_swap(project, build_program):
    # The recording uses glassay's display, and fails because no frame reaches glassay.
    project.run("render", "-o", "a.png", "--", "env", "-u", "LD_PRELOAD", "apitrace", "trace",
                "-o", "a.trace", build_program("offscreen"), "texture", "swap", status=1)
    project.run("render", "a.trace", "--set", "frame=6", "-o", "a.png")
    assert read_png(project.root / "a.png")[0] == make_pattern(6)


def test_integer_framebuffer_is_an_error(project, build_program):
    project.technique("app", {"command": [build_program("offscreen"), "integer"],
                              "frame_end": "finish", "frame": 2, "cases": [{"name": "a"}]}, {})
    assert "cannot be read as RGBA" in project.check(status=1)["app/a"]["message"]


@pytest.mark.parametrize("options", ["", "hidden", "glx_window", "resizes_itself", "egl es",
                                     "egl es hidden"])
def test_window_has_the_requested_size_from_frame_zero(project, build_program, options):
    results = run_frames(project, [build_program("window"), *options.split()], 0, 1, 4,
                         width=80, height=50)
    assert [image for _, image in results] == [make_pattern(frame, width=80, height=50)
                                               for frame in (0, 1, 4)]


def test_dlsym_keeps_its_callers_scope(project, build_program):
    command = [build_program("symbols", "none"), build_program("symbols", "plugin")]
    [(_, image)] = run_frames(project, command, 2)
    assert image == make_pattern(2)

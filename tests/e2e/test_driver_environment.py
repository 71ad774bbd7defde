"""What reaches a driver from outside the command line: variables, drirc files and EGL vendors."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from mounts import mounted_project
from support import GRADIENT, ROOT

LLVMPIPE = ["--driver", "llvmpipe"]
NEGATIVE_SQRT = GRADIENT.replace("0.5,", "sqrt(gl_FragCoord.x / 48.0 - 0.5),")
ABS_SQRT = '<option name="force_glsl_abs_sqrt" value="true"/>'


def format_drirc(device="", application="", option=ABS_SQRT):
    return (f'<driconf><device {device}><application name="a" {application}>{option}'
            "</application></device></driconf>")


def format_env_options(assignments):
    return [word for assignment in assignments for word in ("--env", assignment)]


def get_fingerprint(project, *options, **keywords):
    return project.json("check", *options, status=None, **keywords)["driver"]["fingerprint"]


@pytest.mark.parametrize("driver", ["llvmpipe", "softpipe", "zink"])
def test_the_home_drirc_is_ignored(project, driver):
    project.shader("t", NEGATIVE_SQRT)
    path = project.write("home/.drirc", format_drirc())
    process = project.run("check", "--driver", driver, env={"HOME": str(path.parent)}, status=1)
    assert f"ignoring {path}" in process.stderr and "NaN at" in process.stdout
    assert "drirc" not in project.results()["driver"]["fingerprint"]


def test_a_driconf_option_applies_through_env(project):
    project.shader("t", NEGATIVE_SQRT)
    process = project.run("check", *LLVMPIPE, "--env", "force_glsl_abs_sqrt=true", status=1)
    assert "NaN at" not in process.stdout
    assert project.results()["driver"]["fingerprint"]["env"] == {"force_glsl_abs_sqrt": "true"}


@pytest.mark.parametrize("path", ["/etc/drirc", "/usr/share/drirc.d/50-local.conf",
                                  "/usr/share/drirc.d/00-mesa-defaults.conf"])
def test_a_system_drirc_is_in_the_fingerprint(tmp_path, path):
    with mounted_project(tmp_path / "suite") as project:
        project.shader("t", NEGATIVE_SQRT)
        replacement = project.write(f"mount/{Path(path).name}", format_drirc())
        shutil.copy("/etc/ld.so.cache", replacement.parent)
        subprocess.run(project.wrap_command("mount", "--bind", "mount", Path(path).parent),
                       check=True)
        assert "NaN at" not in project.run("check", *LLVMPIPE, status=1).stdout
        fingerprint = project.results()["driver"]["fingerprint"]
        assert fingerprint["drirc"] == {path: "force_glsl_abs_sqrt=true"}
        project.run("approve")
        replacement.unlink()
        assert path in project.run("check", *LLVMPIPE, status=1).stdout


def test_only_drirc_options_that_can_apply_are_in_the_fingerprint(project):
    project.shader("t")
    applying = {
        "bom": "\ufeff" + format_drirc().replace("><", ">\r\n  <"),
        "device": format_drirc(device='driver="swrast"'),
        "executable": format_drirc(application='executable="glassay"'),
        "regexp": format_drirc(application='executable_regexp="^gl.*y$"'),
        "misplaced": format_drirc(application='executable="game"', option="").replace(
            "</device>", ABS_SQRT + "</device>"),
        "truncated": format_drirc()[:-20],
        "utf16": format_drirc().encode("utf-16"),
    }
    not_applying = {
        "other_device": format_drirc(device='driver="radeonsi"'),
        "other_executable": format_drirc(application='executable="game"'),
        "other_regexp": format_drirc(application='executable_regexp="^game"'),
        "comment": format_drirc(option=f"<!-- {ABS_SQRT} -->"),
        "vsync": format_drirc(option='<option name="vblank_mode" value="0"/>'),
        "threads": format_drirc(option='<option name="mesa_glthread" value="true"/>'),
    }
    for name, content in (applying | not_applying).items():
        directory = project.write(f"conf/{name}.conf", content).parent
    project.write("conf/backup.conf.old", format_drirc())
    fingerprint = get_fingerprint(project, *LLVMPIPE, "--env", f"DRIRC_CONFIGDIR={directory}")
    assert {Path(path).stem for path in fingerprint.pop("drirc")} == set(applying)
    assert fingerprint == get_fingerprint(project, *LLVMPIPE,
                                          env={"DRIRC_CONFIGDIR": str(directory)})
    assert set(fingerprint) == {"renderer", "driver", "llvm", "cpu"}


def test_rendering_variables_are_not_inherited(project):
    project.shader("t")
    dropped = ["AMD_TEX_ANISO", "R600_TEX_ANISO", "ACO_DEBUG", "EQAA", "RADEON_NOOP", "SP_NO_RAST",
               "radeonsi_clamp_div_by_zero", "INTEL_PRECISE_TRIG", "INTEL_NO_HW", "precise_trig",
               "INTEL_SIMD_DEBUG", "limit_trig_input_range", "NV50_PROG_OPTIMIZE", "FD_MESA_DEBUG",
               "DRI_NO_MSAA", "transcode_astc", "ignore_discard_framebuffer", "VK_INSTANCE_LAYERS",
               "vertex_program_default_out", "zink_emulate_point_smooth", "GALLIUM_THREAD"]
    inherited = ["INTEL_LICENSE_FILE", "AMD_ENTRYPOINT", "force_build", "MESA_LOG_LEVEL"]
    stderr = project.run("check", env=dict.fromkeys(dropped + inherited, "1"), status=1).stderr
    assert [name for name in dropped + inherited if f"ignoring {name}=" in stderr] == dropped


@pytest.mark.parametrize("assignments", [
    ["ASSET_ROOT=/data", "LANG=C", "LP_PERF="],
    ["GALLIUM_THREAD=0", "mesa_glthread=false", "__GL_THREADED_OPTIMIZATIONS=0"],
    ["GALLIUM_DUMP_CPU=1", "GALLIVM_DEBUG=perf", "LP_DEBUG=counters", "ST_DEBUG=fallback",
     "MESA_GLSL=errors", "NIR_DEBUG=novalidate", "MESA_INFO=1", "ZINK_DEBUG=validation"],
    ["GALLIUM_DRIVER=llvmpipe", "LIBGL_ALWAYS_SOFTWARE=1"],
    ["AMD_DEBUG=nodcc", "INTEL_PRECISE_TRIG=1", "__GL_FSAA_MODE=5"],
], ids=["unrelated", "threading", "logging", "selection", "another-driver"])
def test_a_variable_that_cannot_change_rendering_keeps_the_comparison_exact(project, assignments):
    project.shader("t")
    project.approve_all()
    options = [*LLVMPIPE, *format_env_options(assignments)]
    project.check(*options)
    project.shader("t", GRADIENT.replace("0.5", "0.505"))
    assert "fingerprint_changes" not in project.check(*options, status=1)["t/a"]
    assert len(project.results()["driver"]["env"]) == len(assignments)


def test_a_golden_that_stores_an_unrelated_variable_is_compared_exactly(project):
    project.shader("t")
    project.approve_all()
    path = project.root / "golden/t/index.json"
    index = json.loads(path.read_text())
    index["cases"]["a"]["fingerprint"]["env"] = {"ASSET_ROOT": "/data"}  # as version 0.2.0 did
    path.write_text(json.dumps(index))
    project.shader("t", GRADIENT.replace("0.5", "0.505"))
    record = project.check("--env", "ASSET_ROOT=/data", status=1)["t/a"]
    assert record["causes"] == ["picture"] and "fingerprint_changes" not in record


def test_a_rendering_flag_among_logging_flags_is_in_the_fingerprint(project):
    project.shader("t")
    variables = {"LP_DEBUG": "counters,accurate_a0", "MESA_GLSL": "errors,nopfrag",
                 "ST_DEBUG": "fallback,wf"}
    options = format_env_options(map("=".join, variables.items()))
    assert get_fingerprint(project, *options)["env"] == variables


def test_software_drivers_are_found_behind_another_egl_vendor(project):
    project.shader("t")
    library = project.root / "libEGL_mock.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library,
                    ROOT / "tests/fixtures/mock_egl_vendor.c"], check=True)
    manifest = {"file_format_version": "1.0.0", "ICD": {"library_path": str(library)}}
    directory = project.write("vendors/10_mock.json", json.dumps(manifest)).parent
    env = {"__EGL_VENDOR_LIBRARY_DIRS": f"{directory}:/usr/share/glvnd/egl_vendor.d"}
    for name in ["llvmpipe", "softpipe", "zink"]:
        driver = project.json("check", "--driver", name, env=env, status=1)["driver"]
        assert driver["renderer"].startswith(name) and "mock" not in driver["library"]
    assert "no OpenGL 3.3" in project.run("check", "--driver", "gpu", env=env, status=2).stderr
    env = {"__EGL_VENDOR_LIBRARY_DIRS": str(directory)}
    assert "libegl-mesa0" in project.run("check", *LLVMPIPE, env=env, status=2).stderr


def test_the_junit_suite_is_named_after_the_driver(project):
    project.shader("t")
    project.run("check", "--driver", "softpipe", status=1)
    suite = ElementTree.parse(project.out / "junit.xml").find("testsuite")
    assert suite.get("name") == "glassay.softpipe"

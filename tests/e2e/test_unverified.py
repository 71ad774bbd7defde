"""Runs that verified nothing, or the wrong thing, must not exit 0."""

import json
import shutil
import subprocess

import pytest

from support import BINARY, GRADIENT, get_statuses, index_by_name, make_environment, read_png

pytestmark = pytest.mark.unsanitized  # test_check_against.py and test_timing.py cover this code

NEEDS_GL_43 = GRADIENT.replace("330", "430")
SOFTPIPE = ["--driver", "softpipe"]  # OpenGL 3.3
QUICK_BENCH = ["bench", "--seconds", 0, "--threshold", 1e6]  # no timing can fail it

PLUGIN = """#include <glassay/glassay.h>
#include <stdio.h>
#include <unistd.h>
static int value;
static void setup(Ga *ga) { %s }
static void draw(Ga *ga, const GaFrame *frame) { (void)frame; %s }
const GaTechnique glassay_technique = {GA_API_VERSION, .setup = setup, .draw = draw};
"""
READS_RELATIVE_PATH = PLUGIN % (
    """FILE *file = fopen("red.txt", "r");
    if (!file) ga_fail(ga, "no red.txt");
    value = fgetc(file);
    fclose(file);""",
    'ga_pass(ga, (GaPass){"fill", .clear = {{value / 255.0f, 0, 0, 1}}});')
# Alternate setups sleep 1 ms and 40 ms a frame, and each checkout starts from its own count. Two
# in opposite phase give ratios on both sides of 1, which no number of rounds can decide.
ALTERNATES = PLUGIN % (
    """FILE *file = fopen("setups.txt", "a");
    if (!file) ga_fail(ga, "no setups.txt");
    fputc('.', file);
    value = ftell(file) % 2 ? 1000 : 40000;
    fclose(file);""",
    "(void)ga; usleep(value);")


def write_plugin(project, source):
    manifest = {"width": 8, "height": 8, "allow_blank": True, "cases": [{"name": "a"}]}
    project.technique("p", manifest, {"technique.c": source})


def copy_suite(project):
    return shutil.copytree(project.root, project.root.parent / "base branch")


def get_records(project, *arguments, **keywords):
    return index_by_name(project.json(*arguments, **keywords)["cases"])


def run_in(directory, *arguments, env=None):
    result = subprocess.run([BINARY, *map(str, arguments)], cwd=directory,
                            env=make_environment(env),
                            capture_output=True, text=True, check=False)
    return result.returncode, result.stdout + result.stderr


def test_identical_sides_are_a_usage_error(project):
    project.shader("s")
    default_driver = project.json("check", status=1)["driver"]["name"]
    (project.root.parent / "link").symlink_to(project.root)
    (project.root / "shell").mkdir()
    (project.root / "shell/techniques").symlink_to("../techniques")
    same_suite = [["--against", path]
                  for path in [".", project.root, "../link/", "techniques/..", "shell"]]
    same_driver = [["--against-driver", default_driver],
                   [*SOFTPIPE, "--against-driver", "softpipe"],
                   ["--driver", "gpu", "--against-driver", "gpu:0"],
                   ["--env", "A=1", "--env", "B=2", "--against-env", "A=1"],
                   ["--env", "LD_LIBRARY_PATH=shell", "--against-env", "LD_LIBRARY_PATH=./shell/"],
                   ["--against-env", "INHERITED=1"]]
    for command, calls in [("check", same_suite + same_driver), ("bench", same_suite + same_driver),
                           ("validate", same_driver)]:
        for arguments in calls:
            result = project.run(command, *arguments, status=2, env={"INHERITED": "1"})
            assert "are the same suite" in result.stderr, arguments
    status, output = run_in(project.root / "techniques", "check", "--against", "..")
    assert status == 2 and "are the same suite" in output


def test_a_fault_or_another_value_makes_the_sides_differ(project):
    project.shader("s")
    record = project.check("--against", ".", "--fault", "viewport_shifted", status=1)["s/a"]
    assert record["causes"] == ["picture"]
    project.run("check", "--env", "A=1", "--against-env", "A=2")


@pytest.mark.parametrize("command", [
    ["check"], ["check", "--against", "../base branch"], ["check", "--against-env", "A=1"],
    ["validate"], ["validate", "--against-env", "A=1"], ["audit", "--fault", "viewport_shifted"],
    ["bench", "--seconds", 0], [*QUICK_BENCH, "--against", "../base branch"],
    [*QUICK_BENCH, "--against-env", "A=1"]], ids=lambda words: " ".join(map(str, words)))
def test_an_unsupported_case_without_a_golden_fails_unless_listed(project, command):
    project.shader("plain")
    project.shader("approved", NEEDS_GL_43)
    project.approve_all()
    project.shader("untested", NEEDS_GL_43)
    copy_suite(project)
    records = get_records(project, *command, *SOFTPIPE, status=1)
    assert get_statuses(records) == {"plain/a": "pass", "approved/a": "skip", "untested/a": "fail"}
    assert "needs OpenGL 4.3" in records["untested/a"]["message"]
    assert "never been tested" in records["untested/a"]["message"]
    project.write("skips.txt", "^untested/\n")
    records = get_records(project, *command, *SOFTPIPE, "--skips", "skips.txt")
    assert records["untested/a"]["message"] == "listed in --skips"


def test_no_expectation_or_unapproved_image_excuses_an_untested_case(project):
    project.shader("plain")
    project.approve_all()
    project.shader("untested", NEEDS_GL_43)
    project.write("fails.csv", "untested/a,Fail\n")
    for index in 1, 2:
        project.run("check", *SOFTPIPE, "--baseline", "fails.csv", "--shard", f"{index}/2",
                    "--out", index, status=None)
    assert get_records(project, "merge", 1, 2, status=1)["untested/a"]["status"] == "fail"
    project.write("golden/untested/a.png", (project.root / "golden/plain/a.png").read_bytes())
    assert "index.json" in project.check(*SOFTPIPE, status=1)["untested/a"]["message"]


@pytest.mark.parametrize("command", [["check"], ["validate"], QUICK_BENCH], ids=lambda c: c[0])
def test_a_feature_that_only_one_of_two_drivers_has_is_no_failure(project, command):
    project.shader("plain")
    project.shader("modern", NEEDS_GL_43)
    records = get_records(project, *command, *SOFTPIPE, "--against-driver", "llvmpipe")
    assert get_statuses(records) == {"plain/a": "pass", "modern/a": "skip"}
    project.approve_all()
    project.run(*command, "--against-driver", "softpipe")


@pytest.fixture
def undecidable(project):
    """A comparison with one case that stays inconclusive."""
    write_plugin(project, ALTERNATES)
    base = copy_suite(project)
    (base / "setups.txt").write_text(".")
    return ["bench", "--against", base]


@pytest.mark.parametrize("options, status", [([], 1), (["--allow-inconclusive"], 0)])
def test_an_inconclusive_case_fails_unless_allowed(project, undecidable, options, status):
    project.run(*undecidable, "--seconds", 0, *options, "--shard", "1/1", "--out", 1, status=status)
    record = get_records(project, "merge", 1, status=status)["p/a"]
    assert record["verdict"] == "inconclusive" and not record["decided"]
    assert ("cannot rule out a slowdown of 2%" in record.get("message", "")) == bool(status)


def test_an_inconclusive_case_runs_past_its_budget(project, undecidable):
    results = project.json(*undecidable, "--seconds", 1, status=1)
    assert results["seconds"] > 3  # a lower bound, which a slow machine also meets


def test_an_opt_out_needs_a_comparison(project):
    project.shader("s")
    for option in ["--allow-inconclusive"], ["--allow-broken-baseline", "s"]:
        assert "needs --against" in project.run("bench", *option, status=2).stderr


def break_baseline(base, defect):
    technique = base / "techniques/broken"
    if defect == "missing include":
        (technique / "main.frag").write_text('#version 330 core\n#include "../lib/tint.glsl"\n')
    elif defect == "unsupported":
        (technique / "main.frag").write_text(NEEDS_GL_43)
    else:
        shutil.rmtree(technique)
        if defect != "only goldens":
            technique.mkdir()
        if defect == "empty without goldens":
            shutil.rmtree(base / "golden/broken")


@pytest.mark.parametrize("defect", [
    "missing include", "unsupported", "empty", "empty without goldens", "only goldens"])
@pytest.mark.parametrize("command", [["check"], QUICK_BENCH], ids=lambda words: words[0])
def test_a_case_that_the_baseline_cannot_draw_fails_unless_allowed(project, command, defect):
    project.shader("broken")
    project.shader("intact")
    project.approve_all()
    base = copy_suite(project)
    break_baseline(base, defect)
    call = [*command, *SOFTPIPE, "--against", base]
    records = get_records(project, *call, "--allow-broken-baseline", "intact", status=1)
    assert get_statuses(records) == {"broken/a": "fail", "intact/a": "pass"}
    assert "the baseline cannot draw this case" in records["broken/a"]["message"]
    project.run(*call, "--allow-broken-baseline", "broken/*")


def test_a_known_crash_on_both_sides_stays_expected(project):
    project.failure_fixture("none", "crash")
    project.write("fails.csv", "t/crash,Crash\n")
    records = project.check("--against", copy_suite(project), "--baseline", "fails.csv")
    assert get_statuses(records) == {"t/none": "pass", "t/crash": "xfail"}


def test_an_empty_golden_directory_in_the_baseline_is_no_reapproval(project):
    project.shader("s")
    project.approve_all()
    base = copy_suite(project)
    shutil.rmtree(base / "golden/s")
    (base / "techniques/s/main.frag").write_text(GRADIENT.replace("0.5", "0.9"))
    assert project.check("--against", base, status=1)["s/a"]["causes"] == ["picture"]


def test_each_side_reads_its_own_checkout(project):
    write_plugin(project, READS_RELATIVE_PATH)
    project.write("red.txt", "A")
    base = copy_suite(project)
    project.write("red.txt", "z")
    assert project.check("--against", base, status=1)["p/a"]["causes"] == ["picture"]
    assert get_records(project, *QUICK_BENCH, "--against", base)["p/a"]["verdict"] == "changed"


def test_every_command_draws_in_the_suite_root_and_writes_in_the_callers(project):
    write_plugin(project, READS_RELATIVE_PATH)
    project.write("red.txt", "A")
    project.approve_all()
    caller = project.root.parent / "caller"
    caller.mkdir()
    for command in (["check"], ["validate"], ["audit"], ["bench", "--seconds", 0],
                    ["diagnose", "p/a", "--seconds", 0.01],
                    ["sweep", "p/a", "--vary", "width=8,16", "--seconds", 0]):
        run_in(caller, *command, "--suite", project.root, "--out", command[0])
        results = json.loads((caller / command[0] / "results.json").read_text())
        assert get_statuses(index_by_name(results["cases"])) == {"p/a": "pass"}, command
    before = set(project.root.rglob("*"))
    status, output = run_in(caller, "render", "p/a", "--suite", project.root, "-o", "a.png",
                            env={"GLASSAY_CACHE": "cache"})
    assert status == 0, output
    assert read_png(caller / "a.png")[0][0][0] == ord("A")
    assert (caller / "cache/shaders").is_dir() and set(project.root.rglob("*")) == before


def test_a_relative_library_path_is_relative_to_the_caller(project):
    project.shader("s")
    library = project.json("check", status=1)["driver"]["library"]
    caller = project.root.parent / "caller"
    (caller / "lib").mkdir(parents=True)
    shutil.copy(library, caller / "lib")
    for options, env in [(["--env", "LD_LIBRARY_PATH=lib"], {}), ([], {"LD_LIBRARY_PATH": "lib"})]:
        run_in(caller, "check", "--suite", project.root, *options, env=env)
        results = json.loads((caller / "glassay-out/results.json").read_text())
        assert results["driver"]["library"].startswith(str(caller / "lib"))


@pytest.mark.parametrize("long, short", [("1.000E+01", "1.000E-01"), ("1e1", "9e-1")])
def test_durations_may_have_exponents_and_empty_rows(project, long, short):
    project.shader("s", cases=[{"name": name} for name in "abc"])
    project.write("times.csv", f"s/a,Pass,{short}\n,,\ns/b,Pass,{long}\ns/c,Pass,{short}\n")
    shards = [sorted(project.check("--durations", "times.csv", "--shard", f"{index}/2", status=1))
              for index in (1, 2)]
    assert sorted(shards) == [["s/a", "s/c"], ["s/b"]]

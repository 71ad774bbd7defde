"""Applications and traces under every command that judges images."""

import json
import os
import shutil
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from support import ROOT, get_statuses, index_by_name, read_png
from test_runner import wait_until

SOURCE = ROOT / "tests/fixtures/applications/scripted.c"


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("application") / "scripted"
    subprocess.run(["cc", "-O1", SOURCE, "-o", path, "-lGL", "-lX11"], check=True)
    return path


@pytest.fixture
def suite(project, program):
    """A project with the program, and with its own TMPDIR, whose path is long and has a space."""
    shutil.copy(program, project.root)
    temporary_directory = project.root / ("temporary " + "x" * 100)
    temporary_directory.mkdir()
    project.default_env = {"TMPDIR": str(temporary_directory)}
    return project


def write_cases(project, *cases, name="t", command=("./scripted",), **keys):
    manifest = {"cases": list(cases) or [{"name": "a"}]} | keys
    project.technique(name, manifest | ({"command": list(command)} if command else {}), {})


def build_frame_cases(*frames):
    return [{"name": f"f{frame}", "frame": frame} for frame in frames]


def write_script(project, name, body):
    project.write(name, "#!/bin/sh\n" + body).chmod(0o755)


def take_launch_count(project):
    path = project.root / "launches"
    count = len(path.read_text())
    path.unlink()
    return count


def read_corner(path):
    """The frame's number and `green`, as the program drew them."""
    return tuple(read_png(path)[0][0][:2])


def list_leftovers(project):
    """The files in TMPDIR, and the processes whose working directory is in the project."""
    leftovers = os.listdir(project.default_env["TMPDIR"])
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if os.readlink(link).startswith(str(project.root)):
                leftovers.append((link.parent / "cmdline").read_bytes())
        except OSError:
            pass
    return leftovers


def test_a_command_renders_without_a_suite(suite):
    (suite.root / "techniques").rmdir()
    suite.run("render", "-o", "a.png", "--", "./scripted", "green=7", "-j8", "--help")
    assert read_corner(suite.root / "a.png") == (10, 7)
    settings = [f"--set={setting}" for setting in ["frame=3", "width=20", "height=10", "shade=9"]]
    record = json.loads(suite.run("render", "-o", "a.png", "--json", *settings, "--", "./scripted",
                                  "green={shade}").stdout)
    assert (record["width"], record["height"]) == (20, 10)
    assert read_corner(suite.root / "a.png") == (3, 9)
    assert not list_leftovers(suite)


def test_from_new_to_a_caught_change(suite):
    subdirectory = suite.root / "build dir"
    subdirectory.mkdir()
    (suite.root / "scripted").rename(subdirectory / "scripted")
    (subdirectory / "run.sh").write_text("./scripted green=1\n")
    subprocess.run([suite.binary, "new", "v", "--", "sh", "run.sh"], cwd=subdirectory, check=True)
    assert get_statuses(suite.check(status=1)) == {"v/start": "new"}
    (subdirectory / "run.sh").write_text("./scripted green=2\n")
    assert "build dir/run.sh has changed" in suite.run("approve", status=2).stderr
    suite.approve_all()
    assert read_corner(suite.root / "golden/v/start.png") == (10, 2)
    assert suite.check()["v/start"]["match"] == "exact"
    (subdirectory / "run.sh").write_text("./scripted green=3\n")
    assert suite.check(status=1)["v/start"]["causes"] == ["picture"]


def test_approval_needs_the_same_program_but_not_the_same_outputs(suite):
    write_cases(suite, command=["./scripted", "--log=launches"])
    suite.write("launches", "")
    suite.check(status=1)
    original = (suite.root / "scripted").read_bytes()
    suite.write("scripted", original + b"\0")
    assert "scripted has changed" in suite.run("approve", status=2).stderr
    suite.write("scripted", original)
    suite.run("approve")


def test_a_program_that_differs_between_runs_is_flaky(suite):
    write_cases(suite, *build_frame_cases(1, 2), command=["./scripted", "flaky=1"])
    assert set(get_statuses(suite.check(status=1)).values()) == {"flaky"}
    assert "0 goldens changed, 2 refused" in suite.run("approve", status=1).stdout


def test_placeholders_expand_in_command_and_env(suite):
    script = 'echo "<$1|$2|$3|$SIZE|${SIZE}>"; exec ./scripted'
    write_cases(suite, {"name": "a", "params": {"on": True}},
                {"name": "b", "command": ["./scripted"], "env": {"SIZE": ""}},
                command=["sh", "-c", script, "sh", "{text}", "{{text}} {} {on}", "{n}"],
                params={"text": "a {n} $x", "n": 1.5}, env={"SIZE": "{width}x{height}"},
                width=20, height=10)
    records = suite.check(status=1)
    assert set(get_statuses(records).values()) == {"new"}
    assert "<a {n} $x|{text} {} true|1.5|20x10|20x10>" in records["t/a"]["log"]
    assert "|7|" in suite.check("t/a", "--set", "n=7", status=1)["t/a"]["log"]
    assert "unknown parameter 'm'" in suite.check("t/a", "--set", "m=7", status=2)["t/a"]["message"]
    assert 'text = "a {n} $x"' in suite.run("list", "--details").stdout


@pytest.mark.parametrize("keys, expected_error", [
    ({"trace": "a.trace"}, "'command' cannot be used with 'trace'"),
    ({"fragment": "a.frag"}, "'fragment' cannot be used with 'command'"),
    ({"time": 1}, "'time' cannot be used with 'command'"),
    ({"plugin": "a.so"}, "'plugin' cannot be used with 'command'"),
    ({"command": None, "trace": "a.trace", "width": 9}, "'width' cannot be used with 'trace'"),
    ({"command": None, "fragment": "a.frag", "env": {}}, "'env' needs 'command' or 'trace'"),
    ({"env": {"DISPLAY": ":0"}}, "DISPLAY cannot be set"),
    ({"input": [{"frame": 1}]}, "input[0]: it needs one of"),
    ({"input": [{"frame": 1, "text": "a", "frames": 2}]}, "'frames' needs 'key' or 'click'"),
    ({"input": [{"frame": 1, "scroll": [1]}]}, "input[0].scroll"),
    ({"input": [{"frame": 1, "key": "left"}]}, "'left' is not an X keysym name"),
    ({"command": ["./scripted", "{scnee}"], "params": {"scene": 1}}, "{scnee} has no value"),
    ({"directory": "absent"}, "absent is not a directory"),
])
def test_invalid_keys_are_named(suite, keys, expected_error):
    write_cases(suite, **keys)
    result = suite.run("check", status=2)
    assert expected_error in result.stdout + result.stderr
    assert not (suite.root / "launches").exists()


def test_input_arrives_at_its_frames(suite):
    write_cases(suite, input=[
        {"frame": 5, "key": "Left"}, {"frame": 2, "key": "Left", "frames": 3},
        {"frame": 7, "click": [9, 8], "button": "right"}, {"frame": 9, "scroll": -1, "text": "x"}])
    log = suite.check(status=1)["t/a"]["log"]
    assert [line[6:] for line in log.splitlines() if line.startswith("event ")] == [
        "2 +Left", "5 -Left", "5 +Left", "6 -Left", "7 +3@9,8", "8 -3@9,8", "9 +5@9,8", "9 -5@9,8",
        "9 +x", "9 -x"]


def test_cases_that_differ_in_frame_share_a_launch(suite):
    write_cases(suite, *build_frame_cases(7, 0, 30), {"name": "same", "frame": 7})
    shared = suite.check("-j", 3, "--shuffle", "x", status=1)
    assert take_launch_count(suite) == 2
    assert [read_corner(suite.out / record["images"]["actual"])[0]
            for record in shared.values()] == [7, 0, 30, 7]
    suite.run("approve")
    suite.check()
    assert take_launch_count(suite) == 1
    alone = suite.check("t/f7")["t/f7"]
    assert all(alone[key] == shared["t/f7"][key] for key in ["digest", "log", "inputs"])
    take_launch_count(suite)
    write_cases(suite, *build_frame_cases(7, 0, 30), {"name": "same", "frame": 7},
                command=["./scripted", "green=1"])
    assert set(get_statuses(suite.check(status=1)).values()) == {"fail"}
    assert take_launch_count(suite) == 2


def test_shards_merge_into_an_approvable_run(suite):
    write_cases(suite, *build_frame_cases(1, 2, 3))
    for index in 1, 2:
        suite.check("--shard", f"{index}/2", "--out", f"shard{index}", status=1)
    suite.run("merge", "shard1", "shard2", status=1)
    suite.run("approve")
    assert [read_corner(suite.root / f"golden/t/f{n}.png")[0] for n in (1, 2, 3)] == [1, 2, 3]
    suite.check()


@pytest.mark.parametrize("option, status, expected_message", [
    ("crash=5", "crash", "was killed by SIGSEGV (Segmentation fault)"),
    ("exit=5", "fail", "exited with status 3"),
    ("hang=5", "timeout", "reached the limit of --timeout")])
def test_a_failure_costs_only_later_frames(suite, option, status, expected_message):
    write_script(suite, "run", f"""
        mkdir -p "$HOME/a/b" && chmod 500 "$HOME/a"
        (trap '' TERM; setsid tail -f /dev/null &)
        ./scripted {option}""")
    write_cases(suite, *build_frame_cases(9, 4), command=["./run"])
    records = suite.check("--timeout", 5 if status == "timeout" else 60, status=1)
    assert get_statuses(records) == {"t/f4": "new", "t/f9": status}
    assert records["t/f9"]["message"] == f"./run {expected_message} after 5 frames, before frame 9"
    assert "frame 0\n" in records["t/f9"]["log"] and "frame 5\n" in records["t/f9"]["log"]
    assert not list_leftovers(suite)


def test_a_program_without_a_context_fails_with_its_output(suite):
    write_cases(suite, command=["sh", "-c", "echo no scene >&2"])
    record = suite.check(status=1)["t/a"]
    assert record["message"] == "sh exited with status 0 before it made a GL context current"
    assert record["log"] == "no scene\n"


def test_a_wrapper_may_run_another_gl_program_first(suite):
    suite.run("render", "-o", "a.png", "--", "sh", "-c", "./scripted frames=2; ./scripted green=4")
    assert read_corner(suite.root / "a.png") == (10, 4)


def start_hanging_check(suite):
    write_script(suite, "run", "setsid tail -f /dev/null &\n./scripted hang=$(cat hang)\n")
    suite.write("hang", "5")
    write_cases(suite, *build_frame_cases(2, 9), command=["./run"])
    process = suite.start("check")
    wait_until((suite.root / "hanging").exists)
    return process


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_nothing_and_resumes(suite, signal_number):
    process = start_hanging_check(suite)
    assert any(b"Xvfb" in entry for entry in list_leftovers(suite) if isinstance(entry, bytes))
    process.send_signal(signal_number)
    process.communicate()
    wait_until(lambda: not list_leftovers(suite))
    suite.write("hang", "99")
    assert set(get_statuses(suite.check("--resume", status=1)).values()) == {"new"}
    suite.run("approve")
    assert read_corner(suite.root / "golden/t/f9.png")[0] == 9


def test_the_display_is_private(suite):
    write_script(suite, "run", """
        XAUTHORITY=/dev/null ./scripted frames=0; echo "without the cookie: $?"
        echo "display $DISPLAY ${WAYLAND_DISPLAY-none}"
        exec ./scripted hang=5""")
    process = suite.start("render", "-o", "a.png", "--", "./run",
                          env={"DISPLAY": ":0", "WAYLAND_DISPLAY": "wayland-0"})
    wait_until((suite.root / "hanging").exists)
    servers = [link.parent for link in Path("/proc").glob("[0-9]*/cwd")
               if os.path.realpath(link).startswith(suite.default_env["TMPDIR"])]
    sockets = {os.readlink(fd)[8:-1] for fd in (servers[0] / "fd").iterdir()
               if os.readlink(fd).startswith("socket:")}
    unix_sockets = {line.split()[6] for line in Path("/proc/net/unix").read_text().splitlines()}
    assert sockets and sockets <= unix_sockets
    for link in Path("/proc").glob("[0-9]*/exe"):
        if os.path.realpath(link) == str(suite.root / "scripted"):
            os.kill(int(link.parent.name), signal.SIGKILL)
    output = process.communicate()[1]
    assert "without the cookie: 1" in output
    assert " none\n" in output and "display :0 " not in output


def test_each_launch_starts_from_the_same_state(suite):
    write_script(suite, "run", """
        ls -A "$HOME" "$XDG_CONFIG_HOME" "$TMPDIR" && touch "$HOME/a" "$TMPDIR/b" || exit
        echo "$HOME $XDG_CACHE_HOME $LANG $(date +%Z) ${SECRET-unset} $(umask)"
        exec ./scripted""")
    closing_wrapper = "import subprocess; subprocess.run('./run')"
    write_cases(suite, {"name": "a"}, {"name": "b", "seed": 2},
                {"name": "c", "command": ["/usr/bin/python3", "-c", closing_wrapper]},
                command=["./run"])
    records = suite.check("-j", 1, status=1,
                          env={"SECRET": "x", "TZ": "Asia/Tokyo", "LANG": "C", "LC_ALL": "C"})
    assert set(get_statuses(records).values()) == {"new"}
    log, = {record["log"] for record in records.values()}
    assert " C.UTF-8 UTC unset 0022\n" in log and "\na\n" not in log


def test_addresses_do_not_depend_on_the_launch(suite):
    if subprocess.run(["setarch", "--addr-no-randomize", "true"]).returncode:
        pytest.skip("this container forbids turning address randomisation off")
    logs = {suite.run("render", "-o", "a.png", "--env", f"UNUSED={value}", "--", "./scripted",
                      "addresses=1").stderr for value in ["x", "x" * 333]}
    assert len(logs) == 1 and "stack 0x" in logs.pop()


def write_elf_header(project, name, elf_class):
    """An executable's header with no program headers, and so with no interpreter."""
    header = bytearray((project.root / "scripted").read_bytes()[:64])
    header[4] = elf_class
    struct.pack_into("=H", header, 56, 0)
    project.write(name, bytes(header)).chmod(0o755)


def test_a_program_that_cannot_be_preloaded_is_named(suite):
    write_elf_header(suite, "static", 2)
    write_elf_header(suite, "narrow", 1)
    Path(shutil.copy(suite.root / "scripted", suite.root / "privileged")).chmod(0o4755)
    suite.write("plain", "")
    suite.write("windows", "#!/bin/sh\r\n").chmod(0o755)
    expected_errors = {
        "./static": "is statically linked", "./narrow": "is a 32-bit program",
        "./privileged": "is setuid", "./absent": "No such file", "./plain": "no permission",
        "./windows": "ends in CRLF", "scripted": "not found in PATH; write ./scripted"}
    write_cases(suite, {"name": "good"}, *({"name": str(index), "command": [command]}
                                           for index, command in enumerate(expected_errors)))
    good, *records = suite.check(status=2).values()
    assert good["status"] == "new"
    for record, expected_error in zip(records, expected_errors.values(), strict=True):
        assert expected_error in record["message"]


def test_missing_packages_fail_only_their_cases(suite):
    suite.shader("s")
    write_cases(suite, {"name": "a", "command": ["./scripted"]},
                {"name": "b", "trace": "cases.json"}, command=None)
    records = suite.check(status=2, env={"PATH": str(suite.root)})
    assert records["s/a"]["status"] == "new"
    assert "install xvfb" in records["t/a"]["message"]
    assert "install apitrace" in records["t/b"]["message"]


def test_only_a_new_gl_error_fails(suite):
    write_cases(suite, *build_frame_cases(2, 6), command=["./scripted", "error=4"])
    assert "approval will accept GL_INVALID_ENUM" in suite.run("check", status=1).stdout
    write_cases(suite, *build_frame_cases(2, 6))
    suite.approve_all()
    write_cases(suite, *build_frame_cases(2, 6), command=["./scripted", "error=4"])
    records = suite.check(status=1)
    assert get_statuses(records) == {"t/f2": "pass", "t/f6": "fail"}
    assert "GL_INVALID_ENUM" in records["t/f6"]["message"]
    suite.run("approve")
    assert len(suite.check()["t/f6"]["gl_errors"]) == 1
    assert json.loads((suite.root / "golden/t/index.json").read_text())["format"] == 1


def test_the_driver_is_the_programs_own(suite):
    write_cases(suite)
    suite.approve_all()
    record = suite.check("--driver", "softpipe")["t/a"]
    assert record["fingerprint"]["renderer"] == "softpipe" and record["match"] == "tolerant"
    assert suite.check("--env", "LP_PERF=no_depth", status=1)["t/a"]["causes"] == ["picture"]
    assert suite.check()["t/a"]["match"] == "exact"
    write_cases(suite, env={"GALLIUM_DRIVER": "softpipe"})
    assert "another renderer, 'softpipe'" in suite.check(status=2)["t/a"]["message"]


def test_drirc_is_matched_by_the_programs_name(suite):
    drirc = """<driconf><device><application name="x" executable="scripted">
               <option name="force_glsl_version" value="130"/></application></device></driconf>"""
    suite.write("home/.drirc", drirc)
    suite.write("drirc.d/a.conf", drirc)
    write_cases(suite)
    suite.approve_all()
    assert suite.check(env={"HOME": str(suite.root / "home")})["t/a"]["match"] == "exact"
    results = suite.json("check", "--env", "DRIRC_CONFIGDIR=drirc.d")
    assert "force_glsl_version=130" in str(results["cases"][0]["fingerprint"])
    assert "force_glsl_version" not in str(results["driver"])


def test_each_side_of_against_runs_its_own_program(suite):
    write_script(suite, "run", "exec ./scripted green=1")
    write_cases(suite, *build_frame_cases(1, 2), command=["./run"])
    baseline = shutil.copytree(suite.root, suite.root.parent / "baseline")
    suite.check("--against", baseline)
    assert (baseline / "launches").read_text() == "."
    write_script(suite, "run", "exec ./scripted green=2")
    assert suite.check("--against", baseline, status=1)["t/f1"]["causes"] == ["picture"]
    write_script(suite, "run", "exec ./scripted green=1 error=2")
    assert get_statuses(suite.check("--against", baseline, status=1)) == {
        "t/f1": "pass", "t/f2": "fail"}


def test_validate_and_audit_judge_applications(suite):
    write_cases(suite, *build_frame_cases(1, 2))
    records = index_by_name(suite.json("validate", "--against-driver", "softpipe")["cases"])
    assert take_launch_count(suite) == 3
    assert "depth_test" in " ".join(records["t/f2"]["features"])
    suite.run("validate", "--against-driver", "softpipe", "--env", "LP_PERF=no_depth", status=1)
    record, = suite.json("audit", "t/f1", "--fault", "depth_test_ignored")["cases"]
    assert record["message"] == "1 caught, 0 missed"


@pytest.mark.parametrize("arguments, expected_name", [
    (["diagnose", "t/a"], "t/a"), (["bench"], "t/a"),
    (["sweep", "t/a", "--vary", "width=8,9"], "t/a"),
    (["diagnose", "--", "./scripted"], "./scripted")])
def test_timing_commands_refuse_applications(suite, arguments, expected_name):
    write_cases(suite)
    result = suite.run(*arguments, status=2)
    assert f"{expected_name} is an application, which" in result.stdout + result.stderr
    assert not (suite.root / "launches").exists()


def record_trace(suite):
    """Six frames, recorded on glassay's display. The program exits before the requested frame."""
    suite.run("render", "-o", "unused.png", "--", "env", "-u", "LD_PRELOAD", "apitrace", "trace",
              "-o", "six frames.trace", "./scripted", "green=8", "frames=6", status=1)
    return (suite.root / "six frames.trace").read_bytes()


def test_a_trace_shows_its_last_frame_by_default(suite):
    contents = record_trace(suite)
    suite.run("render", "six frames.trace", "-o", "a.png")
    assert read_corner(suite.root / "a.png") == (5, 8)
    suite.run("new", "t", "--", "six frames.trace")
    manifest = json.loads((suite.root / "techniques/t/cases.json").read_text())
    write_cases(suite, *manifest["cases"], *build_frame_cases(2), command=None,
                trace=manifest["trace"])
    suite.check(status=1)
    suite.write("six frames.trace", contents + b"\0")
    assert "six frames.trace has changed" in suite.run("approve", status=2).stderr
    suite.write("six frames.trace", contents)
    suite.run("approve")
    assert read_corner(suite.root / "golden/t/f2.png") == (2, 8)
    assert read_corner(suite.root / "golden/t/last.png") == (5, 8)
    stderr = suite.run("render", "t/f2", "--set", "frame=6", "-o", "a.png", status=2).stderr
    assert "frame is 6, but the last frame of" in stderr


def build_trace(version, *events):
    """A trace of one Snappy chunk, which holds the bytes as one literal."""
    chunk = bytes([1 + len(events), len(events) << 2, version, *events])
    return b"at" + struct.pack("<I", len(chunk)) + chunk


def test_an_unreadable_trace_is_explained(suite):
    contents = record_trace(suite)
    traces = [(contents[:len(contents) // 2], "is damaged"), (b"", "is empty"),
              (b"some text\n", "is not a trace"), (build_trace(99), "is too new"),
              (build_trace(0, 77), "unknown event 77"),
              (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull")]
    for index, (data, _) in enumerate(traces):
        suite.write(f"techniques/t/{index}.trace", data)
    write_cases(suite, *({"name": str(index), "trace": f"{index}.trace"}
                         for index in range(len(traces))), command=None)
    for record, (_, expected_error) in zip(suite.check(status=2).values(), traces, strict=True):
        assert expected_error in record["message"]


def check_example(project, examples):
    """Builds the example's program as its comment says, and checks it against its goldens."""
    shutil.copytree(examples / "application", project.root, dirs_exist_ok=True)
    subprocess.run("cc viewer.c -o viewer -lglfw -lGL".split(), cwd=project.root, check=True)
    records = project.check("viewer")
    assert len({record["digest"] for record in records.values()}) == 3


def test_the_example_passes(project):
    check_example(project, ROOT / "examples")

"""`check` against a minimal program and piglit: start-up, one case, many cases, and CPU shares."""

import argparse
import os
import resource
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmark_support import (CORE_COUNT, GLASSAY, ROOT, create_shader_suite, make_small_shader,
                               run_json, run_silently, time_interleaved)

SIDE = 250  # the size of piglit's window
HARNESS = ("glassay", "libglib", "libcjson", "libisal", "libpng", "libxxhash", "libz.so")
DRIVER = ("libOSMesa", "libLLVM", "_dri.so", "libgallium", "[JIT]", "libzstd", "libstdc++")


def measure_start_up(rounds: int) -> None:
    times = time_interleaved({"list": partial(run_silently, GLASSAY, "list", "--suite", ROOT),
                              "--help": partial(run_silently, GLASSAY, "--help")}, rounds)
    for name, seconds in times.items():
        print(f"{name}: {seconds * 1000:.1f} ms (target: under 20)")


def measure_one_case(work_directory: Path, rounds: int) -> None:
    check = create_shader_suite(work_directory / "one", 1, SIDE)
    bare = work_directory / "bare-program"
    run_silently("cc", "-O2", "-I", Path(GLASSAY).resolve().parents[1] / "include", "-o", bare,
                 ROOT / "tests/benchmarks/bare/bare.c", "-ldl")
    times = time_interleaved({"glassay": partial(run_silently, *check),
                              "bare": partial(run_silently, bare, SIDE, make_small_shader(0))},
                             rounds)
    print(f"one case: {times['glassay'] * 1000:.1f} ms, a bare program {times['bare'] * 1000:.1f} "
          f"ms; ratio {times['glassay'] / times['bare']:.2f} (target: at most 1.3)")


def measure_many_cases(work_directory: Path, count: int, shader_runner: Path) -> None:
    check = create_shader_suite(work_directory / "many", count, SIDE)
    files = [work_directory / f"{i}.shader_test" for i in range(count)]
    for i, file in enumerate(files):
        file.write_text("[require]\nGLSL >= 3.30\n[vertex shader passthrough]\n[fragment shader]\n"
                        f"{make_small_shader(i)}[test]\ndraw rect -1 -1 2 2\n")

    def run_piglit() -> None:
        with ThreadPoolExecutor(CORE_COUNT) as pool:
            list(pool.map(lambda file: run_silently(shader_runner, file, "-auto", "-fbo"), files))
    times = time_interleaved({"glassay": partial(run_silently, *check), "piglit": run_piglit}, 1)
    print(f"{count} shaders: {times['glassay']:.1f} s, a piglit process each {times['piglit']:.1f} "
          f"s; ratio {times['piglit'] / times['glassay']:.1f} (target: at least 5)")


def attribute_sample(libraries: list[str]) -> str:
    """Time in libc, libm or the kernel is attributed to the nearest caller outside them."""
    for library in libraries:
        if any(name in library for name in DRIVER) or library.endswith(".map"):
            return "driver"
        if "/plugins/" in library or Path(library).name.startswith(HARNESS):
            return "harness"
    return "unknown"


def measure_built_in_suite(work_directory: Path, patterns: list[str]) -> None:
    # With goldens from another CPU, passes are drawn again, which would inflate the driver's share.
    for directory in "techniques", "golden":
        shutil.copytree(ROOT / directory, work_directory / "suite" / directory)
    suite_options = ["--suite", work_directory / "suite", "--out", work_directory / "out"]
    check = [GLASSAY, "check", *patterns, *suite_options]
    cases = len(run_json(*check[1:])["cases"])
    run_silently(GLASSAY, "approve", "--rebase", *suite_options)
    run_silently(*check)
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    run_silently(*check)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"built-in suite: {cases} cases in {wall:.1f} s; "
          f"cores {cpu / wall / CORE_COUNT:.0%} busy (target: 90%)")

    data = work_directory / "perf.data"
    # perf keeps a worker's mappings from before its exec, and cannot unwind a libc that has moved.
    run_silently("setarch", "--addr-no-randomize", "perf", "record", "-F", 999, "--call-graph",
                 "dwarf,4096", "-o", data, *check)
    stacks = subprocess.run(["perf", "script", "-i", data, "--no-inline", "-F", "ip,dso"],
                            text=True, capture_output=True).stdout.strip().split("\n\n")
    shares = Counter(attribute_sample([line.rsplit("(", 1)[-1].rstrip(")")
                                       for line in stack.splitlines()])
                     for stack in stacks)
    driver = shares["driver"] / len(stacks)
    print(f"  the driver has {driver:.1%} of the CPU time (target: 85%), with "
          f"{shares['unknown'] / len(stacks):.1%} unattributed and counted against it; the rest "
          f"is {(1 - driver) * cpu * 1000 / cases:.1f} ms a case")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="cases of the built-in suite (default: all)")
    parser.add_argument("--rounds", type=int, default=30, help="of start-up and of one case")
    parser.add_argument("--shaders", type=int, default=2000, help="0 skips piglit")
    parser.add_argument("--shader-runner", type=Path,
                        default=next(Path("/usr/lib").glob("*/piglit/bin/shader_runner"), None))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        work_directory = Path(directory)
        os.environ["PIGLIT_PLATFORM"] = "surfaceless_egl"
        measure_start_up(options.rounds)
        measure_one_case(work_directory, options.rounds)
        measure_built_in_suite(work_directory, options.patterns)
        if options.shaders:
            measure_many_cases(work_directory, options.shaders, options.shader_runner)


if __name__ == "__main__":
    main()

"""Each kind of job at a tenth of its size and at full size, and input beyond each limit."""

import argparse
import os
import resource
import shutil
import struct
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmark_support import (GLASSAY, approve_new, create_shader_suite, make_small_shader,
                               read_peak_megabytes, write_technique)


def measure_command(command: list[object]) -> tuple[float, float, float]:
    """Seconds, the parent's peak megabytes, and the largest process's."""
    start, parent = time.perf_counter(), 0.0
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while not (wait_result := os.wait4(process.pid, os.WNOHANG))[0]:
        parent = read_peak_megabytes(process.pid) or parent
        time.sleep(0.01)
    if wait_result[1] != 0:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, parent, wait_result[2].ru_maxrss / 1024


def write_case(suite: Path, keys: dict[str, object], files: dict[str, str]) -> list[object]:
    write_technique(suite, "t", {"cases": [{"name": "a"}], **keys}, files)
    return [GLASSAY, "check", "--suite", suite, "--out", suite / "out"]


def create_cases_job(suite: Path, count: int) -> list[object]:
    return create_shader_suite(suite, count, 32, distinct=20)


def create_pixels_job(suite: Path, count: int) -> list[object]:
    width = round((count * 16 / 9) ** 0.5)
    write_case(suite, {"fragment": "a.frag", "width": width, "height": count // width},
               {"a.frag": make_small_shader(0)})
    return approve_new(suite)


def create_triangles_job(suite: Path, count: int) -> list[object]:
    n = round((count / 2) ** 0.5) + 1
    lines = [f"v {x} {y} {x * y / n}\n" for y in range(n) for x in range(n)]
    lines += [f"f {a} {a + 1} {a + n + 1} {a + n}\n" for a in range(1, n * (n - 1)) if a % n]
    write_case(suite, {"mesh": "a.obj"}, {"a.obj": "".join(lines)})
    return approve_new(suite)


def create_images_job(directory: Path, count: int) -> list[object]:
    create_shader_suite(directory / "suite", 1, 128)
    for side in "expected", "actual":
        (directory / side).mkdir()
        for i in range(count):
            shutil.copy(directory / "suite/golden/small/0.png", directory / side / f"{i}.png")
    return [GLASSAY, "compare", directory / "expected", directory / "actual", "--out",
            directory / "out"]


def check_limits(work_directory: Path) -> None:
    header = b"IHDR" + struct.pack(">IIBBBBB", 20000, 20000, 16, 6, 0, 0, 0)
    huge = work_directory / "huge.png"
    huge.write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)))
    exponential_includes = {f"{i}.frag": f'#include "{i + 1}.frag"\n' * 2
                            for i in range(40)} | {"40.frag": "\n"}
    commands: dict[str, list[object]] = {
        "a side": write_case(work_directory / "a", {"width": 16385}, {}),
        "cases": write_case(work_directory / "b", {"cases": [{"name": "a"}] * 100001}, {}),
        "includes": write_case(work_directory / "c", {"fragment": "0.frag"}, exponential_includes),
        "a shader's size": write_case(work_directory / "d", {"fragment": "a"},
                                      {"a": " " * (9 << 20)}),
        "a manifest's size": write_case(work_directory / "e", {"summary": " " * (65 << 20)}, {}),
        "a PNG's side": [GLASSAY, "compare", huge, huge, "--out", work_directory / "out"],
        "sweep points": [GLASSAY, "sweep", "t/a", "--vary", "x=1..1e12"]}
    for name, command in commands.items():
        start = time.perf_counter()
        process = subprocess.run(
            list(map(str, command)), capture_output=True, text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20)))
        rejected = process.returncode == 2 and "limit" in process.stdout + process.stderr
        print(f"beyond the limit of {name}: {'rejected' if rejected else 'NOT REJECTED'} in "
              f"{time.perf_counter() - start:.2f} s, with a memory limit of 256 MB")


def main() -> None:
    jobs: dict[str, tuple[Callable[[Path, int], list[object]], int]] = {
        "cases": (create_cases_job, 20000), "pixels": (create_pixels_job, 7680 * 4320),
        "triangles": (create_triangles_job, 5000000), "images": (create_images_job, 10000)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", choices=list(jobs), default=list(jobs))
    parser.add_argument("--scale", type=float, default=1, help="a factor for every job's size")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        for name in options.only:
            create_job, full_size = jobs[name]
            for size in round(full_size * options.scale / 10), round(full_size * options.scale):
                # A child's peak memory starts at this process's, so inputs are made in another.
                with ProcessPoolExecutor(1) as executor:
                    command = executor.submit(create_job, Path(directory) / f"{name}{size}",
                                              size).result()
                seconds, parent, largest = measure_command(command)
                print(f"{size:9} {name:9}: {seconds:6.2f} s; parent {parent:.0f} MB, largest "
                      f"process {largest:.0f} MB", flush=True)
        check_limits(Path(directory))


if __name__ == "__main__":
    main()

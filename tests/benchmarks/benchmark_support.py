"""What the benchmarks share: running glassay, timing commands and keeping a core busy."""

import contextlib
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GLASSAY = os.environ.get("GLASSAY", str(ROOT / "build" / "glassay"))
CORE_COUNT = len(os.sched_getaffinity(0))


def run_json(*arguments: object) -> Any:
    """Runs glassay with --json, and returns what it printed. A failed case is no error here."""
    process = subprocess.run([GLASSAY, *map(str, arguments), "--json"], capture_output=True,
                             text=True)
    if process.returncode not in (0, 1):
        raise SystemExit(process.stderr)
    return json.loads(process.stdout)


def run_silently(*command: object, status: int = 0) -> None:
    process = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL,
                             stderr=subprocess.PIPE, text=True)
    if process.returncode != status:
        raise SystemExit(f"exit status {process.returncode} from {command}\n{process.stderr}")


def time_interleaved(variants: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Median seconds of each variant, run alternately, after one round that warms the caches."""
    times: dict[str, list[float]] = {name: [] for name in variants}
    for _ in range(rounds + 1):
        for name, variant in variants.items():
            start = time.perf_counter()
            variant()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def measure_peak_megabytes(*command: object) -> float:
    """The largest resident size of the command or of any one of its children."""
    process = subprocess.run(["/usr/bin/time", "-qf", "%M", *map(str, command)], text=True,
                             stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return int(process.stderr.split()[-1]) / 1024


def read_peak_megabytes(pid: int) -> float:
    """The largest resident size so far of a process, without its children; 0 once it has ended."""
    rest = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2]
    return int(rest.split()[0]) / 1024 if rest else 0


def read_results(directory: Path) -> Any:
    return json.loads((directory / "results.json").read_text())


def write_technique(suite: Path, name: str, manifest: Mapping[str, object],
                    files: Mapping[str, str]) -> Path:
    """Returns the technique's directory."""
    directory = suite / "techniques" / name
    directory.mkdir(parents=True, exist_ok=True)
    for file, text in {"cases.json": json.dumps(manifest), **files}.items():
        (directory / file).write_text(text)
    return directory


def approve_new(suite: Path) -> list[object]:
    """Approves the goldens of a new suite, and returns the command that checks it."""
    suite_options = ["--suite", suite, "--out", suite / "out"]
    run_silently(GLASSAY, "check", *suite_options, status=1)
    run_silently(GLASSAY, "approve", *suite_options)
    return [GLASSAY, "check", *suite_options]


def copy_technique(suite: Path, name: str, cases: list[dict[str, Any]]) -> None:
    """Copies a built-in technique into a suite, with other cases."""
    directory = suite / "techniques" / name
    directory.mkdir(parents=True, exist_ok=True)
    for file in (ROOT / "techniques" / name).iterdir():
        (directory / file.name).write_bytes(file.read_bytes())
    manifest = json.loads((directory / "cases.json").read_text())
    (directory / "cases.json").write_text(json.dumps(manifest | {"cases": cases}))


@contextlib.contextmanager
def background_load(enabled: bool) -> Iterator[None]:
    """Keeps one core busy, and streams through more memory than the caches hold."""
    work = "b = bytearray(64 << 20)\nwhile True: b[1:] = b[:-1]; sum(range(100000))"
    process = subprocess.Popen(["/usr/bin/python3", "-c", work]) if enabled else None
    try:
        yield
    finally:
        if process:
            process.kill()
            process.wait()


def make_small_shader(number: int) -> str:
    return ("#version 330\nout vec4 pixel;\nvoid main() { pixel = vec4(0.5 + 0.4 * "
            f"sin(gl_FragCoord.xyx / {9 + number / 100:.2f} + vec3(0, 1, 2)), 1); }}\n")


def create_shader_suite(suite: Path, count: int, side: int,
                        distinct: int = 1 << 30) -> list[object]:
    """Creates and approves a suite of small shaders, and returns the command that checks it."""
    cases = [{"name": str(i), "fragment": f"{i % distinct}.frag"} for i in range(count)]
    write_technique(suite, "small", {"width": side, "height": side, "cases": cases},
                    {f"{i}.frag": make_small_shader(i) for i in range(min(count, distinct))})
    return approve_new(suite)

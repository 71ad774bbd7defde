"""The time to frame 300 of 800x600 traces, through glassay and through `eglretrace -S`.

It records the traces from real programs, and keeps them in --out. glassay runs with its default
options, and starts its own X server each time. eglretrace gets a running X server, and the faster
of its modes counts. Both write a PNG file, and the pixels must be equal.
"""

import argparse
import contextlib
import fnmatch
import os
import re
import signal
import statistics
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PIL import Image

from benchmark_support import GLASSAY, ROOT, run_json, run_silently, time_interleaved

FRAME, SIZE, TARGET_RATIO = 300, "800x600", 5
MAX_RECORDING_SECONDS = 128

# The API to trace, and the command.
PROGRAMS = {
    "glxgears": ("gl", ["glxgears", "-geometry", SIZE]),
    **{f"glmark2-{scene}": ("gl", ["glmark2", "--size", SIZE, "-b", f"{scene}:duration=600"])
       for scene in ["bump", "effect2d", "shadow"]},
    **{f"glmark2-es2-{scene}": ("egl", ["glmark2-es2", "--size", SIZE,
                                        "-b", f"{scene}:duration=600"])
       for scene in ["ideas", "jellyfish"]},
    **{name: ("egl", [f"/usr/libexec/xscreensaver/{name}", "-geometry", SIZE, "-delay", "0"])
       for name in ["atlantis", "gears", "lament", "moebius"]},
}

# The options of `env` that select each mode.
REPLAY_MODES: dict[str, list[str]] = {
    "X server": [], "surfaceless": ["WAFFLE_PLATFORM=surfaceless_egl"]}


@contextlib.contextmanager
def run_x_server() -> Iterator[str]:
    """Yields the display's name."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                           "-screen", "0", "1280x1024x24"], text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def list_swap_calls(trace: Path) -> list[str]:
    dump = subprocess.run(["apitrace", "dump", "--color=never", "--calls=*/frame", trace],
                          capture_output=True, text=True).stdout
    return re.findall(r"^(\d+) \w+SwapBuffers", dump, re.M)


def record_trace(name: str, trace: Path, display: str) -> None:
    """Runs the program for longer each time, until the trace holds FRAME."""
    api, command = PROGRAMS[name]
    recording = trace.with_suffix(".recording")
    seconds = 2
    while not recording.exists() or len(swap_calls := list_swap_calls(recording)) <= FRAME:
        if seconds > MAX_RECORDING_SECONDS:
            raise SystemExit(f"{name} did not reach frame {FRAME} in {MAX_RECORDING_SECONDS} s")
        with subprocess.Popen(["apitrace", "trace", "--api", api, "-o", recording, *command],
                              env=os.environ | {"DISPLAY": display}, start_new_session=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                process.wait(seconds)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGTERM)
        seconds *= 2
    run_silently("apitrace", "trim", f"--calls=0-{swap_calls[FRAME]}", "-o", trace, recording)
    recording.unlink()


def read_pixels(path: Path) -> tuple[tuple[int, int], bytes]:
    image = Image.open(path).convert("RGB")
    return image.size, image.tobytes()


def create_runner(command: Sequence[object]) -> Callable[[], None]:
    return lambda: run_silently(*command)


def measure_trace(trace: Path, display: str, rounds: int) -> tuple[float, bool]:
    """Prints a row. Returns the ratio of the times, and whether the pixels are equal."""
    image, call = trace.with_suffix(".png"), list_swap_calls(trace)[FRAME]
    render: list[object] = ["render", "-o", image, f"--set=frame={FRAME}", trace]
    record = run_json(*render)
    variants = {"glassay": create_runner([GLASSAY, *render])}
    snapshots = {}
    for index, (mode, variables) in enumerate(REPLAY_MODES.items()):
        prefix = f"{trace.with_suffix('')}-{index}-"
        replay = ["env", f"DISPLAY={display}", *variables, "eglretrace", "--benchmark",
                  "--headless", "-s", prefix, "-S", call, str(trace)]
        snapshot = Path(f"{prefix}{int(call):010}.png")
        snapshot.unlink(missing_ok=True)
        if subprocess.run(replay, capture_output=True).returncode == 0 and snapshot.exists():
            variants[mode], snapshots[mode] = create_runner(replay), snapshot
    if not snapshots:
        raise SystemExit(f"eglretrace cannot replay {trace}")
    seconds = time_interleaved(variants, rounds)
    best_mode = min(snapshots, key=seconds.__getitem__)
    ratio = seconds[best_mode] / seconds["glassay"]
    is_equal = all(read_pixels(image) == read_pixels(snapshot) for snapshot in snapshots.values())
    print(f"| {trace.stem} | {seconds[best_mode]:.2f} s ({best_mode}) | {seconds['glassay']:.2f} s "
          f"| {ratio:.1f} | {record.get('skipped_frames', 0)} | {'yes' if is_equal else 'NO'} |",
          flush=True)
    return ratio, is_equal


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="globs of program names")
    parser.add_argument("--rounds", type=int, default=3, help="0 only records the traces")
    parser.add_argument("--out", type=Path, default=ROOT / "build/traces")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    traces = [arguments.out.resolve() / f"{name}.trace" for name in PROGRAMS
              if any(fnmatch.fnmatch(name, pattern) for pattern in arguments.patterns)]
    if not traces:
        raise SystemExit(f"no program matches {arguments.patterns}")
    with run_x_server() as display:
        for trace in traces:
            if not trace.exists():
                record_trace(trace.stem, trace, display)
        if arguments.rounds == 0:
            return
        print("| trace | eglretrace | glassay | ratio | frames skipped | pixels equal |")
        print("| --- " * 6 + "|")
        ratios, equalities = zip(*(measure_trace(trace, display, arguments.rounds)
                                   for trace in traces))
    mean_ratio = statistics.geometric_mean(ratios)
    print(f"geometric mean: {mean_ratio:.1f} times as fast (target: {TARGET_RATIO})")
    raise SystemExit(mean_ratio < TARGET_RATIO or not all(equalities))


if __name__ == "__main__":
    main()

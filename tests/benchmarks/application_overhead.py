"""How much slower a frame of 10,000 draws is under glassay than alone. The target is 3%."""

import argparse
import statistics
import tempfile
from pathlib import Path

from benchmark_support import GLASSAY, ROOT, run_silently, write_technique

MAX_OVERHEAD = 0.03
# Shaders compile in these, and glassay checks each of their calls for errors.
SETUP_FRAME_COUNT = 10


def measure_frame_ms(command: list[object], times_path: Path) -> float:
    """The lower quartile of the times that the program measures, since noise only adds time."""
    times_path.unlink(missing_ok=True)
    run_silently(*command)
    times = [float(line) for line in times_path.read_text().split()[SETUP_FRAME_COUNT:]]
    return statistics.quantiles(times)[0]


def measure_style(directory: Path, style: str, frame_count: int, round_count: int) -> float:
    """Prints the times of one style of drawing, and returns its overhead."""
    times_path = directory / "times.txt"
    alone: list[object] = [directory / "many_draws", style, frame_count, times_path]
    write_technique(directory, style, {"command": list(map(str, alone)), "frame": frame_count - 1,
                                       "env": {"GLASSAY_FAST_FORWARD": "0"},
                                       "cases": [{"name": "a"}]}, {})
    preloaded: list[object] = [GLASSAY, "render", f"{style}/a", "--suite", directory,
                               "-o", directory / "image.png"]
    # glassay starts a session too, which Linux schedules as a group.
    pairs = [(measure_frame_ms(["setsid", "--wait", *alone], times_path),
              measure_frame_ms(preloaded, times_path)) for _ in range(round_count)]
    overheads = [candidate / baseline - 1 for baseline, candidate in pairs]
    lower, overhead, upper = statistics.quantiles(overheads)
    alone_ms, preloaded_ms = map(statistics.median, zip(*pairs))
    print(f"{style:10} {alone_ms:7.2f} ms alone, {preloaded_ms:7.2f} ms under glassay: "
          f"{overhead:+.1%} (quartiles {lower:+.1%} and {upper:+.1%})")
    return overhead


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        run_silently("cc", "-O2", "-D_GNU_SOURCE", "-o", directory / "many_draws",
                     ROOT / "tests/benchmarks/bare/many_draws.c", "-lOpenGL", "-lEGL")
        overheads = [measure_style(directory, style, options.frames, options.rounds)
                     for style in ("arrays", "uniforms", "immediate")]
    if max(overheads) > MAX_OVERHEAD:
        raise SystemExit(f"the overhead is {max(overheads):.1%} (limit: {MAX_OVERHEAD:.0%})")


if __name__ == "__main__":
    main()

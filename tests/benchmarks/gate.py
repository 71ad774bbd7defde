"""How often `bench --against` raises a false alarm, and how often it detects 4% more work.

The reference is the usual method: time all of A, then all of B, and compare the medians at 2%.
"""

import argparse
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmark_support import background_load, copy_technique, run_json

# Each workload's time is nearly proportional to the parameter, which grows by 4%.
WORKLOADS: list[tuple[str, str, int, dict[str, object]]] = [
    ("probe_fragment", "layers", 25, {"steps": 8}),
    ("probe_resolution", "overdraw", 50, {"blend": True}),
    ("probe_submit", "tiles", 150, {"change": "uniform"})]


def create_suite(suite: Path, growth: float) -> None:
    for technique, key, amount, other_params in WORKLOADS:
        params: dict[str, object] = {key: round(amount * growth), **other_params}
        copy_technique(suite, technique,
                       [{"name": "load", "width": 128, "height": 128, "params": params}])


@dataclass
class TrialResult:
    workload: str
    alarm: bool
    undecided: bool
    ratio: float
    seconds: float
    sequential_alarm: bool


def run_trial(work_directory: Path, candidate: str, workload: str) -> TrialResult:
    common = ["bench", workload, "--out", work_directory / "out"]
    start = time.monotonic()
    case, = run_json(*common, "--suite", work_directory / candidate, "--against",
                     work_directory / "base")["cases"]
    seconds = time.monotonic() - start
    before, after = (run_json(*common, "--suite", work_directory / suite, "--seconds", 0.1)
                     ["cases"][0]["ms"] for suite in ("base", candidate))
    return TrialResult(workload, case["decided"] and case["status"] == "fail", not case["decided"],
                       case["ratio"], seconds, after > before * 1.02)


def format_summary(trials: list[TrialResult]) -> str:
    alarms = sum(each.alarm for each in trials)
    ratios, seconds = [each.ratio for each in trials], [each.seconds for each in trials]
    return (f"reported slower {alarms} of {len(trials)} times, undecided "
            f"{sum(each.undecided for each in trials)}; "
            f"ratios {min(ratios):.3f} to {max(ratios):.3f}; "
            f"{statistics.mean(seconds):.1f} s on average, {max(seconds):.1f} s at most. "
            f"A then B: {sum(each.sequential_alarm for each in trials)}")


def run_trials(work_directory: Path, candidate: str, count: int) -> None:
    names = [workload[0] for workload in WORKLOADS]
    trials = [run_trial(work_directory, candidate, names[i % len(names)]) for i in range(count)]
    print(f"  {candidate}: {format_summary(trials)}")
    for name in names[:count]:
        print(f"    {name}: {format_summary([each for each in trials if each.workload == name])}",
              flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--neighbour", choices=["without", "with", "both"], default="both")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        work_directory = Path(directory)
        for candidate, growth in ("base", 1), ("same", 1), ("slower", 1.04):
            create_suite(work_directory / candidate, growth)
        run_json("bench", "--suite", work_directory / "base", "--out", work_directory / "out",
                 "--seconds", 0)
        for load_mode in ["without",
                          "with"] if options.neighbour == "both" else [options.neighbour]:
            print(f"{load_mode} background load", flush=True)
            with background_load(load_mode == "with"):
                for candidate in "same", "slower":
                    run_trials(work_directory, candidate, options.trials)


if __name__ == "__main__":
    main()

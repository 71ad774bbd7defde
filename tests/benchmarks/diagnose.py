"""How often `diagnose` identifies a synthetic bottleneck, and how well it predicts the gain.

The loads come from the technique in synthetic/. Their sizes and real gains come from plain frame
times, by `glassay sweep`, so no experiment has a part in the expected answer.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmark_support import GLASSAY, ROOT, background_load

# For each stage: an amount from which to start calibrating, and the styles.
STAGES = {
    "cpu": (2000, ["uniforms", "bindings", "programs", "logic"]),
    "transfer": (200, ["buffer", "texture", "readback", "mapped"]),
    "vertex": (2000, ["position", "varying", "instanced", "tessellation", "geometry"]),
    "setup": (40, ["triangles", "slivers", "indirect"]),
    "fragment": (100, ["arithmetic", "transcendental", "marching"]),
    "texture": (10, ["scattered", "trilinear", "volume", "shadow"]),
    "framebuffer": (20, ["blend", "float", "attachments", "depth", "multisample"]),
    "compute": (1000, ["arithmetic", "memory", "indirect"]),
}
MIN_LOAD_SHARE = 0.65
MAX_SECONDS = 10
GAIN_TOLERANCE = 0.15

Settings = dict[str, int | str]


class Glassay:
    def __init__(self, program: str, driver: str | None, size: int, out: str) -> None:
        self.program = program
        self.common = ["--suite", str(ROOT / "tests/benchmarks/synthetic"), "--out", out, "--json",
                       "--set", f"width={size}", "--set", f"height={size}"]
        self.common += ["--driver", driver] if driver else []

    def run(self, command: str, settings: Settings, *extra_arguments: str) -> Any:
        words = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
        process = subprocess.run([self.program, command, "synthetic/load", *self.common, *words,
                                  *extra_arguments],
                                 capture_output=True, text=True, check=False)
        if process.returncode:
            sys.exit(f"{command} {settings} failed:\n{process.stderr}")
        return json.loads(process.stdout)

    def measure_times(self, settings: Settings, stage: str, amounts: list[int],
                      seconds: float) -> list[float]:
        others = {key: value for key, value in settings.items() if key != stage}
        sweep = self.run("sweep", others, "--no-stages", "--seconds", str(seconds), "--vary",
                         f"{stage}={','.join(map(str, amounts))}")
        return [point["ms"] for point in sweep["points"]]


@dataclass
class Cost:
    first_ms: float  # of an amount of 1
    marginal_ms: float  # of each unit after it

    def amount(self, ms: float) -> int:
        """0 if even one unit takes longer."""
        return 0 if ms < self.first_ms else 1 + round((ms - self.first_ms) / self.marginal_ms)


def calibrate_cost(glassay: Glassay, stage: str, style: str, ms: float) -> Cost:
    amount = STAGES[stage][0]
    for _ in range(6):
        none, one, many = glassay.measure_times({f"{stage}_style": style}, stage, [0, 1, amount],
                                                0.2)
        cost = Cost(max(one - none, 0), max(many - one, ms / 20) / (amount - 1))
        required_amount = max(cost.amount(ms), 2)
        if 1 / 3 < required_amount / amount < 3:
            break
        amount = required_amount
    return cost


@dataclass
class Workload:
    stage: str
    style: str
    settings: Settings
    gain: float  # the part of the frame's time saved when the dominant load is removed


def create_workload(glassay: Glassay, stage: str, amount: int, settings: Settings) -> Workload:
    """Costs are not quite linear, so the load grows until plain timing shows that it dominates."""
    for _ in range(5):
        settings[stage] = amount
        without_load, with_load = glassay.measure_times(settings, stage, [0, amount], 0.5)
        if 1 - without_load / with_load >= MIN_LOAD_SHARE:
            break
        amount = amount * 3 // 2 + 1
    return Workload(stage, str(settings[f"{stage}_style"]), settings, 1 - without_load / with_load)


def generate_workloads(glassay: Glassay, stages: list[str], seed: int, count: int,
                       ms: float) -> Iterator[Workload]:
    """One dominant load each, among one to four others that add up to at most 45% of it."""
    costs: dict[tuple[str, str], Cost] = {}
    for index in range(count):
        rng = random.Random(f"{seed}/{index}")
        dominant_stage = stages[index % len(stages)]
        dominant_ms = ms * rng.uniform(0.6, 1.4)
        others = rng.sample([stage for stage in STAGES if stage != dominant_stage],
                            rng.randint(1, 4))
        weights = {stage: rng.uniform(0.3, 1) for stage in others}
        background = rng.uniform(0.15, 0.45) / sum(weights.values())
        parts = {dominant_stage: 1} | {stage: weight * background for stage,
                                       weight in weights.items()}
        settings: Settings = {"passes": rng.choice(["true", "false", "false"])}
        for stage, part in parts.items():
            styles = STAGES[stage][1]
            # The dominant styles rotate, so that a run of 40 has them all.
            style_index = (seed + index // len(stages)) % len(styles)
            style = styles[style_index] if stage == dominant_stage else rng.choice(styles)
            if (stage, style) not in costs:
                costs[stage, style] = calibrate_cost(glassay, stage, style, ms)
            settings[stage] = costs[stage, style].amount(dominant_ms * part)
            settings[f"{stage}_style"] = style
        yield create_workload(glassay, dominant_stage, max(int(settings[dominant_stage]), 1),
                              settings)


@dataclass
class Result:
    correct: bool
    seconds: float
    load_share: float
    gain_error: float | None


def diagnose_workload(glassay: Glassay, workload: Workload, gain: bool, verbose: bool) -> Result:
    start = time.monotonic()
    diagnosis = glassay.run("diagnose", workload.settings)
    seconds = time.monotonic() - start
    correct = diagnosis["bottleneck"] == workload.stage and seconds <= MAX_SECONDS
    gains = {stage["stage"]: stage["gain_ms"] / diagnosis["ms"] for stage in diagnosis["stages"]}
    line = (f"{'ok  ' if correct else 'MISS'} {workload.stage + '/' + workload.style:24}"
            f"{diagnosis['bottleneck']:13}{diagnosis['ms']:6.2f} ms {seconds:4.1f} s"
            f"  gain {gains[workload.stage]:4.0%}")
    error = None
    if gain:
        # Both gains are parts of the frame's time, as the machine's speed drifts between runs.
        error = gains[workload.stage] / workload.gain - 1
        line += f", measured {workload.gain:4.0%} ({error:+.0%})"
    print(line, flush=True)
    if verbose and not (correct and abs(error or 0) <= GAIN_TOLERANCE):
        print("    ", " ".join(f"--set {key}={value}" for key, value in workload.settings.items()))
        print("    ", ", ".join(f"{each['stage']} {each['low']:.0%}-{each['high']:.0%}"
                                for each in diagnosis["stages"] if each["high"] > 0.05))
        print("    ", {each["name"]: each.get("ratio") for stage in diagnosis["stages"]
                       for each in stage["experiments"]})
    return Result(correct, seconds, workload.gain, error)


def print_summary(results: list[Result]) -> None:
    shares = [result.load_share for result in results]
    print(f"dominant loads: {min(shares):.0%} to {max(shares):.0%} of the frame, "
          f"median {statistics.median(shares):.0%}")
    correct = sum(result.correct for result in results)
    seconds = [result.seconds for result in results]
    print(f"identified correctly within {MAX_SECONDS} s: {correct} of {len(results)} "
          f"({correct / len(results):.0%}); median {statistics.median(seconds):.1f} s, "
          f"longest {max(seconds):.1f} s")
    errors = [abs(result.gain_error) for result in results if result.gain_error is not None]
    if errors:
        accurate_count = sum(error <= GAIN_TOLERANCE for error in errors)
        print(f"predicted gain within {GAIN_TOLERANCE:.0%} of the measured: {accurate_count} of "
              f"{len(errors)} ({accurate_count / len(errors):.0%}); median error "
              f"{statistics.median(errors):.1%}, largest {max(errors):.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--driver")
    parser.add_argument("--seed", type=int, default=3000)
    parser.add_argument("--count", type=int, default=64)
    parser.add_argument("--stage", action="append", choices=STAGES, help="load only this stage")
    parser.add_argument("--size", type=int, default=384, help="of the image; 1024 for a GPU")
    parser.add_argument("--ms", type=float, default=8, help="of a dominant load; 3 for a GPU")
    parser.add_argument("--neighbour", choices=["without", "with", "both"], default="both",
                        help="a busy core, with which gains are not measured")
    parser.add_argument("--verbose", action="store_true", help="explain each miss")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as out:
        glassay = Glassay(GLASSAY, options.driver, options.size, out)
        workloads, results = [], []
        for workload in generate_workloads(glassay, options.stage or list(STAGES), options.seed,
                                           options.count, options.ms):
            workloads.append(workload)
            if options.neighbour != "with":  # at once, before the machine's speed drifts
                results.append(diagnose_workload(glassay, workload, True, options.verbose))
        if results:
            print_summary(results)
        if options.neighbour != "without":
            print("with a core kept busy", flush=True)
            with background_load(True):
                print_summary([diagnose_workload(glassay, each, False, options.verbose)
                               for each in workloads])


if __name__ == "__main__":
    main()

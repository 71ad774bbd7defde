"""What four optimisations gain, and each technique's diagnosis against a resolution sweep.

The sweep shares nothing with the experiments. From the time at two sizes it gives the share of a
frame that grows with its pixels, which should be what `diagnose` gives to the three pixel stages.
"""

import argparse
import tempfile
from typing import Any

from benchmark_support import ROOT, run_json

PIXEL_STAGES = {"fragment", "texture", "framebuffer"}

# A case, its settings, and the parameter that switches the optimisation off and on.
GAINS = [("instancing/tiles", ["count=16000"], "method", "separate", "attributes"),
         ("state_sorting/by_material", ["objects=4096"], "sort", "none", "material"),
         ("terrain/shaded", ["cells=512"], "lod", "none", "geomipmap"),
         ("deferred/volumes", ["lights=128", "objects=128"], "method", "forward", "volumes")]


def run_case(output_directory: str, command: str, case: str, settings: list[str],
             *extra_arguments: object) -> Any:
    sets = [word for setting in settings for word in ("--set", setting)]
    results = run_json(command, case, "--suite", ROOT, "--out", output_directory, *sets,
                       *extra_arguments)
    if results["cases"][0]["status"] != "pass":
        raise SystemExit(f"{case}: {results['cases'][0]['message']}")
    return results


def format_verdict(diagnosis: Any) -> str:
    first, second = (f"{each['stage']} {each['share']:.0%}" for each in diagnosis["stages"][:2])
    is_conclusive = diagnosis["bottleneck"] == diagnosis["stages"][0]["stage"]
    return first if is_conclusive else f"{diagnosis['bottleneck']}: {first}, {second}"


def print_gains(output_directory: str) -> None:
    print("| case | change | ms | `diagnose` before | after |\n| --- | --- | --- | --- | --- |")
    for case, settings, key, off, on in GAINS:
        before, after = run_case(output_directory, "sweep", case, settings, "--vary",
                                 f"{key}={off},{on}",
                                 "--seconds", 1)["points"]
        diagnoses = [format_verdict(run_case(output_directory, "diagnose", case, [*settings,
                                                                                  f"{key}={value}"],
                                             "--no-passes")) for value in (off, on)]
        print(f"| `{case}`, {', '.join(settings)} | `{key}`: {off} to {on} | {before['ms']:.1f} to "
              f"{after['ms']:.1f} | {' | '.join(diagnoses)} |", flush=True)


def print_diagnoses(output_directory: str, patterns: list[str]) -> None:
    names = [case["name"] for case in run_json("list", "--suite", ROOT, *patterns)["cases"]]
    first_cases = {name.split("/")[0]: name for name in reversed(names)}
    print("| case | ms | `diagnose` | pixel stages | by the sweep |\n|" + " --- |" * 5)
    for case in sorted(first_cases.values()):
        diagnosis = run_case(output_directory, "diagnose", case, ["width=400", "height=400"],
                             "--no-passes",
                             "--seconds", 3)
        small, large = (point["ms"] for point in run_case(
            output_directory, "sweep", case, [], "--vary", "width,height=400,800", "--no-stages",
            "--seconds", 2)["points"])
        share = sum(each["share"] for each in diagnosis["stages"] if each["stage"] in PIXEL_STAGES)
        print(f"| `{case}` | {small:.1f} | {format_verdict(diagnosis)} | {share:.0%} | "
              f"{(large - small) / 3 / small:.0%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="only the diagnoses, of these techniques")
    patterns = parser.parse_args().patterns
    with tempfile.TemporaryDirectory() as output_directory:
        if not patterns:
            print_gains(output_directory)
        print_diagnoses(output_directory, patterns)


if __name__ == "__main__":
    main()

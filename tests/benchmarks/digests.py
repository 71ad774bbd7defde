"""Whether digests are stable over many runs, workers, orders, threads and backends."""

import argparse
import tempfile

from benchmark_support import ROOT, run_json


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("patterns", nargs="*", help="cases (default: all)")
    options = parser.parse_args()
    digests_by_case: dict[str, set[str]] = {}
    with tempfile.TemporaryDirectory() as out:
        for run in range(options.runs):
            results = run_json("check", *options.patterns, "--suite", ROOT, "--out", out,
                               "--shuffle", run,
                               "-j", [1, 8, 2, 2, 2][run % 5], "--env", f"LP_NUM_THREADS={run % 9}",
                               "--driver", ["osmesa", "llvmpipe"][run % 2])
            for case in results["cases"]:
                digests_by_case.setdefault(case["name"],
                                           set()).add(f"{case['status']} {case.get('digest')}")
    unstable = sorted(name for name, digests in digests_by_case.items() if len(digests) > 1)
    print(f"{len(digests_by_case) - len(unstable)} of {len(digests_by_case)} cases had one digest "
          f"in {options.runs} runs",
          *unstable)
    raise SystemExit(bool(unstable))


if __name__ == "__main__":
    main()

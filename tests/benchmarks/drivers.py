"""The table of drivers and results: `glassay validate` with the built-in suite on each driver.

Each run stays in a directory of its own under --out, where comparison.py finds it.
"""

import argparse
from pathlib import Path

from benchmark_support import ROOT, read_results, run_json

SYSTEM_DRIVERS = {
    "osmesa": ["--driver", "osmesa"],
    "llvmpipe": ["--driver", "llvmpipe"],
    "sse2": ["--driver", "llvmpipe", "--env", "GALLIUM_OVERRIDE_CPU_CAPS=sse2"],
    "zink": ["--driver", "zink"],
    "softpipe": ["--driver", "softpipe"],
    "gpu": ["--driver", "gpu"],
}
COLUMNS = ["pass", "skip", "xfail"]


def get_mesa_options(prefix: Path) -> list[str]:
    """Options that load the Mesa under `prefix`: through EGL if it has that, or else OSMesa."""
    vendor = prefix / "share/glvnd/egl_vendor.d/50_mesa.json"
    libraries = ["--env", f"LD_LIBRARY_PATH={prefix / 'lib'}"]
    if not vendor.exists():
        return [*libraries, "--driver", "osmesa"]
    return [*libraries, "--driver", "llvmpipe", "--env", f"__EGL_VENDOR_LIBRARY_FILENAMES={vendor}"]


def format_row(directory: Path) -> tuple[str, int]:
    """A line of the table, and the number of cases that failed and are not in a baseline."""
    results = read_results(directory)
    if not results["complete"]:
        raise SystemExit(f"{directory}: the run did not finish")
    driver, summary = results["driver"], results["summary"]
    exact = sum(case.get("digest", "") == case.get("golden") for case in results["cases"])
    failure_count = sum(count for status, count in summary.items() if status not in COLUMNS)
    cells = [directory.name, driver["fingerprint"]["renderer"], driver["fingerprint"]["driver"],
             f"{driver['gl'] / 10:.1f}", *(summary.get(status, 0) for status in COLUMNS),
             failure_count,
             exact]
    return "| " + " | ".join(map(str, cells)) + " |", failure_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="cases (default: all)")
    parser.add_argument("--drivers", default="osmesa,llvmpipe,sse2,zink,softpipe",
                        help=f"any of {','.join(SYSTEM_DRIVERS)}; empty for none")
    parser.add_argument("--mesa", type=Path, action="append", default=[], metavar="PREFIX",
                        help="another build of Mesa, named after its directory")
    parser.add_argument("--out", type=Path, default=ROOT / "build/drivers",
                        help="runs that are already there are listed too")
    arguments = parser.parse_args()
    runs = {name: SYSTEM_DRIVERS[name] for name in arguments.drivers.split(",") if name}
    runs |= {prefix.name: get_mesa_options(prefix.resolve()) for prefix in arguments.mesa}
    for name, options in runs.items():
        baseline = ROOT / "ci/baselines" / f"{name}.csv"
        run_json("validate", *arguments.patterns, "--suite", ROOT, "--out", arguments.out / name,
                 *options, *(["--baseline", baseline] if baseline.exists() else []))
    print("| run | renderer | driver | GL | pass | unsupported | known bugs | other failures "
          "| same pixels as the golden |")
    print("| --- " * 9 + "|")
    rows = [format_row(path.parent) for path in sorted(arguments.out.glob("*/results.json"))]
    print("\n".join(line for line, _ in rows))
    raise SystemExit(any(failures for _, failures in rows))


if __name__ == "__main__":
    main()

"""The cross-driver comparison against the default settings of pixelmatch and odiff.

Detections are counted on the images that injected faults visibly change, and false alarms on the
images that drivers.py has saved from correct drivers. The peers come from
`npm install pixelmatch pngjs odiff-bin`.
"""

import argparse
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmark_support import CORE_COUNT, ROOT, read_results, run_json

# What its command does, for many pairs in one process.
PIXELMATCH = """
import fs from 'fs';
import {PNG} from 'pngjs';
import match from 'pixelmatch';
const pairs = JSON.parse(fs.readFileSync(0)).map(paths => {
  const [a, b] = paths.map(path => PNG.sync.read(fs.readFileSync(path)));
  return match(a.data, b.data, null, a.width, a.height) > 0;
});
console.log(JSON.stringify(pairs));
"""
ODIFF_DIFFERENT = 22


class Pair(NamedTuple):
    expected: Path
    actual: Path
    rejected: bool  # by glassay


def list_faulty_pairs(directory: Path) -> list[Pair]:
    return [Pair(directory / case["images"]["actual"], directory / fault["image"],
                 "picture" in fault)
            for case in read_results(directory)["cases"]
            for fault in case.get("faults", []) if "image" in fault]


def list_correct_pairs(directory: Path) -> list[Pair]:
    """Images that differ from their goldens, excluding known driver bugs."""
    return [Pair(directory / case["images"]["expected"], directory / case["images"]["actual"],
                 "picture" in case.get("causes", []))
            for case in read_results(directory)["cases"]
            if "difference" in case and "baseline" not in case]


def count_pixelmatch_rejections(peers: Path, pairs: list[Pair]) -> int:
    paths = json.dumps([[str(pair.expected), str(pair.actual)] for pair in pairs])
    output = subprocess.check_output(["node", "--input-type=module", "--eval", PIXELMATCH],
                                     input=paths, text=True, cwd=peers.parent)
    return sum(json.loads(output))


def count_odiff_rejections(peers: Path, pairs: list[Pair]) -> int:
    program = next(peers.glob("@odiff/*/odiff"))

    def differs(pair: Pair) -> bool:
        process = subprocess.run([program, pair.expected, pair.actual], capture_output=True,
                                 text=True)
        if process.returncode not in (0, ODIFF_DIFFERENT):
            raise SystemExit(f"odiff: {process.stderr}")
        return process.returncode == ODIFF_DIFFERENT

    with ThreadPoolExecutor(CORE_COUNT) as pool:
        return sum(pool.map(differs, pairs))


def print_row(title: str, peers: Path, pairs: list[Pair]) -> None:
    counts = [sum(pair.rejected for pair in pairs), count_pixelmatch_rejections(peers, pairs),
              count_odiff_rejections(peers, pairs)]
    cells = [f"{count} ({count / len(pairs):.1%})" for count in counts]
    print(f"| {title} | {len(pairs)} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="cases to audit (default: all)")
    parser.add_argument("--peers", type=Path, required=True, help="the node_modules directory")
    parser.add_argument("--drivers", type=Path, default=ROOT / "build/drivers")
    parser.add_argument("--out", type=Path, default=ROOT / "build/audit")
    parser.add_argument("--reuse", action="store_true", help="reuse the audit in --out")
    arguments = parser.parse_args()
    peers, out = arguments.peers.resolve(), arguments.out.resolve()
    if not arguments.reuse:
        run_json("audit", *arguments.patterns, "--suite", ROOT, "--keep-images", "--out", out)
    audit = read_results(out)
    faults = audit["faults"]
    print(f"{len(audit['cases'])} cases, {len(faults)} faults: "
          f"{sum(each['noticed'] for each in faults)} noticed, "
          f"{sum(each['by_invariant'] for each in faults)} by invariants alone; "
          f"the audit took {audit['seconds']:.0f} s\n")
    print("| images | pairs | glassay rejects | pixelmatch rejects | odiff rejects |")
    print("| --- " * 5 + "|")
    print_row("changed by a fault", peers, list_faulty_pairs(out))
    for path in sorted(arguments.drivers.resolve().glob("*/results.json")):
        if pairs := list_correct_pairs(path.parent):
            print_row(f"correct, from {path.parent.name}", peers, pairs)


if __name__ == "__main__":
    main()

"""Whether `shader-test` gives piglit's verdicts, and fails files whose expected value is wrong."""

import argparse
import random
import re
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from shader_test import add_corpus_options, sample_corpus, run_shader_runner
from benchmark_support import CORE_COUNT, run_json

NUMBER = r"-?[\d.]+(?:e[-+]?\d+)?"

# The text before the first expected value of each kind of check.
BEFORE_EXPECTED = [r"probe all rgba?\s+", rf"probe (?:rgba?|depth)\s+{NUMBER}\s+{NUMBER}\s+",
                   r"(?:relative )?probe [a-z ]+\([^)]*\)\s*\(\s*", r"probe [^#]*==\s*",
                   r"(?:verify|active uniform) [^#]*\s(?=\d+\s*$)"]


def alter_line(line: str) -> str | None:
    if line in ("link success", "link error"):
        return "link error" if line == "link success" else "link success"
    for before in BEFORE_EXPECTED:
        if match := re.match(rf"({before})({NUMBER})(?![\w.])(.*)", line):
            value = float(match[2])
            step = 1 if value.is_integer() else 0.25
            return f"{match[1]}{value + (step if value < 0.5 else -step):.12g}{match[3]}"
    return None


def alter_script(text: str, rng: random.Random) -> str | None:
    """The file with one of its checks, chosen at random, expecting something else."""
    lines = text.split("\n")
    start = next((i for i, line in enumerate(lines) if line.startswith("[test]")), len(lines))
    choices = [(i, new) for i in range(start, len(lines)) if (new := alter_line(lines[i].strip()))]
    if not choices:
        return None
    index, lines[index] = rng.choice(choices)
    return "\n".join(lines)


def write_altered(files: list[Path], count: int, directory: Path) -> None:
    rng, written = random.Random(1), 0
    directory.mkdir()
    for file in rng.sample(files, len(files)):
        if written < count and (text := alter_script(file.read_text(errors="replace"), rng)):
            (directory / f"{written}-{file.name}").write_text(text)
            written += 1


def get_piglit_status(piglit: Path, cache: Path, file: Path) -> str:
    match = re.search(r'"result": "(\w+)"', run_shader_runner(piglit, cache, [file]))
    return match[1] if match else "no result"


def run_directory(directory: Path, cache: Path) -> list[Any]:
    return list(run_json("shader-test", directory, "--driver", "llvmpipe", "--timeout", 30, "--out",
                         directory.parent / "out", "--env",
                         f"MESA_SHADER_CACHE_DIR={cache}")["cases"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpus_options(parser, 1000)
    parser.add_argument("--altered", type=int, default=500, help="passing files to alter")
    options = parser.parse_args()
    files = sample_corpus(options.piglit, options.sample)
    with tempfile.TemporaryDirectory() as directory, ThreadPoolExecutor(CORE_COUNT) as pool:
        cache, links, altered = (Path(directory, name) for name in ("cache", "links", "altered"))
        get_status = partial(get_piglit_status, options.piglit, cache)
        piglit_statuses = dict(zip(files, pool.map(get_status, files)))
        links.mkdir()  # the whole corpus is too long for a command line
        for i, file in enumerate(files):
            (links / f"{i}.shader_test").symlink_to(file)
        glassay_statuses = {Path(case["name"]).readlink():
                            f"{case['status']} {case.get('skipped_for', '')}"
                            for case in run_directory(links, cache)}
        print(f"{'files':>6}  {'shader_runner':15}glassay")
        for pair, count in Counter((piglit_statuses[file], glassay_statuses[file])
                                   for file in files).most_common():
            print(f"{count:6}  {pair[0]:15}{pair[1]}")
        write_altered([file for file in files if glassay_statuses[file] == "pass "],
                      options.altered, altered)
        print("Altered:", dict(Counter(case["status"] for case in run_directory(altered, cache))))


if __name__ == "__main__":
    main()

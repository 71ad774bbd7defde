"""`shader-test` against piglit's shader_runner, on a sample spread over Debian's piglit package.

All run on EGL llvmpipe with a process for each core, and only files that both tools pass are timed.
"""

import argparse
import os
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmark_support import CORE_COUNT, run_json, time_interleaved

FILES_PER_PROCESS = 25

# Runs files with a shader cache in the directory given, and returns those that passed.
Variant = Callable[[list[Path], Path], list[Path]]


def run_glassay(out: Path, threads: bool, files: list[Path], cache: Path) -> list[Path]:
    results = run_json("shader-test", *files, "--driver", "llvmpipe", "-j", CORE_COUNT, "--out",
                       out,
                       "--env", f"MESA_SHADER_CACHE_DIR={cache}",
                       *(["--env", f"LP_NUM_THREADS={CORE_COUNT}"] if threads else []))
    return [Path(case["name"]) for case in results["cases"] if case["status"] == "pass"]


def run_shader_runner(piglit: Path, cache: Path, files: list[Path], *options: str) -> str:
    """What one process prints."""
    env = os.environ | {"PIGLIT_PLATFORM": "surfaceless_egl", "PIGLIT_SOURCE_DIR": str(piglit),
                        "MESA_SHADER_CACHE_DIR": str(cache)}
    try:
        return subprocess.run([piglit / "bin" / "shader_runner", *files, "-auto", "-fbo", *options],
                              env=env, capture_output=True, text=True, errors="replace",
                              timeout=30 * len(files)).stdout
    except subprocess.TimeoutExpired:
        return ""


def run_piglit(piglit: Path, batch_size: int, files: list[Path], cache: Path) -> list[Path]:
    def run_batch(batch: list[Path]) -> list[Path]:
        if len(batch) == 1:
            return batch if '"result": "pass"' in run_shader_runner(piglit, cache, batch) else []
        output = run_shader_runner(piglit, cache, batch, "-report-subtests")
        return [file for file in batch if f'"{file.stem}" : "pass"' in output]

    batches = [files[i:i + batch_size] for i in range(0, len(files), batch_size)]
    with ThreadPoolExecutor(CORE_COUNT) as pool:
        return [file for passed in pool.map(run_batch, batches) for file in passed]


def measure_variants(variants: dict[str, Variant], files: list[Path], work_directory: Path,
                     rounds: int) -> None:
    caches = {name: work_directory / f"cache{i}" for i, name in enumerate(variants)}
    cold, passed = {}, {}
    for name, variant in variants.items():
        start = time.perf_counter()
        passed[name] = len(variant(files, caches[name]))
        cold[name] = time.perf_counter() - start
    warm = time_interleaved({name: partial(variant, files, caches[name])
                             for name, variant in variants.items()}, rounds)
    base = next(iter(variants))
    print(f"{'':44}{'passed':>7}{'cold s':>9}{'speed':>7}{'warm s':>9}{'speed':>7}")
    for name in variants:
        print(f"{name:44}{passed[name]:7}{cold[name]:9.2f}{cold[base] / cold[name]:6.1f}x"
              f"{warm[name]:9.2f}{warm[base] / warm[name]:6.1f}x")


def add_corpus_options(parser: argparse.ArgumentParser, sample: int) -> None:
    parser.add_argument("--piglit", type=Path, help="where piglit is installed",
                        default=f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit")
    parser.add_argument("--sample", type=int, default=sample, help="files to take from the corpus")


def sample_corpus(piglit: Path, sample: int) -> list[Path]:
    """Files at even steps through the sorted corpus."""
    corpus = sorted(piglit.rglob("*.shader_test"))
    if not corpus:
        raise SystemExit(f"{piglit} contains no .shader_test file; install piglit")
    count = min(sample, len(corpus))
    return [corpus[(2 * i + 1) * len(corpus) // (2 * count)] for i in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpus_options(parser, 300)
    parser.add_argument("--rounds", type=int, default=3, help="timed runs with a warm cache")
    options = parser.parse_args()
    sample_files = sample_corpus(options.piglit, options.sample)
    with tempfile.TemporaryDirectory() as directory:
        work_directory = Path(directory)
        variants: dict[str, Variant] = {
            "shader_runner, a process for each file": partial(run_piglit, options.piglit, 1),
            f"shader_runner, {FILES_PER_PROCESS} files a process":
                partial(run_piglit, options.piglit, FILES_PER_PROCESS),
            "glassay": partial(run_glassay, work_directory / "out", False),
            "glassay, with llvmpipe's own thread count":
                partial(run_glassay, work_directory / "out", True)}
        files = run_piglit(options.piglit, 1, sample_files, work_directory / "choice")
        files = variants["glassay"](files, work_directory / "choice")
        print(f"Both pass {len(files)} of {len(sample_files)} files; {CORE_COUNT} at a time.")
        measure_variants(variants, files, work_directory, options.rounds)


if __name__ == "__main__":
    main()

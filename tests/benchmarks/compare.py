"""`glassay compare` against odiff, on renders of the built-in suite.

odiff runs at threshold 0, as a process a pair and as a server a core; the faster mode is used.
"""

import argparse
import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PIL import Image, ImageChops

from benchmark_support import (CORE_COUNT, GLASSAY, ROOT, measure_peak_megabytes, run_silently,
                               time_interleaved)

CASES = ["mirror", "lighting", "pbr", "blending", "tessellation", "instancing", "particles"]


def render_case(directory: Path, case: str, width: int, height: int) -> Image.Image:
    run_silently(GLASSAY, "render", case, "--suite", ROOT, "--set", f"width={width}",
                 "--set", f"height={height}", "-o", directory / "render.png")
    return Image.open(directory / "render.png").convert("RGBA")


def save_variants(directory: Path, name: str, image: Image.Image) -> None:
    """The image; the same pixels in another encoding; and one with a block moved."""
    width, height = image.size
    moved = image.copy()
    moved.paste(image.crop((0, height // 2, width // 3, height)), (width // 2, height // 4))
    for kind, each, level in [("expected", image, 6), ("equal", image.convert("RGB"), 3),
                              ("different", moved, 6)]:
        (directory / kind).mkdir(parents=True, exist_ok=True)
        each.save(directory / kind / name, compress_level=level)


def create_inputs(directory: Path, pairs: int) -> None:
    listed = subprocess.check_output([GLASSAY, "list", "--suite", ROOT, *CASES], text=True)
    images = [render_case(directory, case, 512, 512) for case in listed.split()[::3]]
    for image in images:
        image.putalpha(255)
    for i in range(pairs):
        image = ImageChops.offset(images[i % len(images)], i, 0)
        save_variants(directory / "small", f"{i}.png", image)
    save_variants(directory / "large", "0.png", render_case(directory, "mirror/through", 3840,
                                                            2160))


def list_odiff_pairs(directory: Path, kind: str, diffs: bool) -> list[list[str]]:
    return [[str(path), str(directory / kind / path.name)]
            + ([str(directory / f"diff-{path.name}")] if diffs else [])
            for path in sorted((directory / "expected").iterdir())]


def run_odiff_processes(odiff: str, pairs: list[list[str]], status: int) -> None:
    with ThreadPoolExecutor(CORE_COUNT) as pool:
        list(pool.map(lambda pair: run_silently(odiff, *pair, "-t", 0, status=status), pairs))


def run_odiff_servers(odiff: str, pairs: list[list[str]], match: bool) -> None:
    def run_server(batch: list[list[str]]) -> None:
        requests = "".join(json.dumps({"requestId": i, "options": {"threshold": 0},
                                       **dict(zip(["base", "compare", "output"], pair))}) + "\n"
                           for i, pair in enumerate(batch))
        process = subprocess.run([odiff, "--server"], input=requests, text=True,
                                 capture_output=True)
        replies = [json.loads(line).get("match") for line in process.stdout.splitlines()[1:]]
        if replies != [match] * len(batch):
            raise SystemExit(f"odiff's server replied: {process.stdout[:300]}")
    with ThreadPoolExecutor(CORE_COUNT) as pool:
        list(pool.map(run_server, [pairs[i::CORE_COUNT]
                                   for i in range(min(CORE_COUNT, len(pairs)))]))


def measure_variants(odiff: str, directory: Path, kind: str, diffs: bool, rounds: int) -> None:
    pairs, equal = list_odiff_pairs(directory, kind, diffs), kind == "equal"
    command = [GLASSAY, "compare", directory / "expected", directory / kind, "--out",
               directory / "out"]
    command += [] if diffs else ["--no-images"]
    variants = {"glassay": partial(run_silently, *command, status=0 if equal else 1),
                "processes": partial(run_odiff_processes, odiff, pairs, 0 if equal else 22)}
    if diffs:  # the server always writes one
        variants["servers"] = partial(run_odiff_servers, odiff, pairs, equal)
    times = time_interleaved(variants, rounds)
    glassay_seconds = times.pop("glassay")
    odiff_times = ", ".join(f"{seconds:.3f} s as {mode}" for mode, seconds in times.items())
    print(f"{len(pairs):4} {directory.name} {kind:9} {'with' if diffs else 'no':>4} images: "
          f"glassay {glassay_seconds:.3f} s, {measure_peak_megabytes(*command):.0f} MB; "
          f"odiff {odiff_times}; ratio {min(times.values()) / glassay_seconds:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--odiff", default="odiff", help="the native binary of npm's odiff-bin")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work_directory:
        create_inputs(Path(work_directory), options.pairs)
        for size in "small", "large":
            for kind, diffs in ("different", True), ("different", False), ("equal", True):
                measure_variants(options.odiff, Path(work_directory) / size, kind, diffs,
                                 options.rounds)


if __name__ == "__main__":
    main()

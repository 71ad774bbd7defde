"""Runs glassay on the clock of data/cost_model_clock.c, whose times depend on no machine."""

import os
import subprocess

from support import BINARY, ROOT


def build_cost_model_clock(directory):
    """Returns the environment variables that install the clock. `directory` has no space."""
    library = directory / "cost_model_clock.so"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library,
                    "-isystem", BINARY.resolve().parents[1] / "include",
                    ROOT / "tests/e2e/data/cost_model_clock.c"], check=True)
    return {"LD_PRELOAD": str(library),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}

"""Prints docs/gallery.md from the suite's own descriptors and goldens. `make gallery` runs it."""

import html
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


def cell(text: str) -> str:
    return html.escape(text, quote=False).replace("|", "\\|").replace("*", "\\*")


def values(param: dict[str, Any]) -> str:
    if "choices" in param:
        return ", ".join(param["choices"])
    default = json.dumps(param["default"])
    return f"{default} ({param['min']} to {param['max']})" if "min" in param else default


def section(technique: dict[str, Any]) -> str:
    name = technique["name"]
    lines = [f"## {name}", "",
             f"{cell(technique['summary'])}. [Source](../techniques/{name}).", ""]
    lines += [f'<img src="../golden/{case}.png" alt="{case}" title="{case}" width="200">'
              for case in technique["cases"]]
    lines += ["", "Cases: " + ", ".join(f"`{case.split('/')[1]}`" for case in technique["cases"]),
              "", "| | name | |", "| --- | --- | --- |"]
    lines += [f"| parameter | `{each['name']}` | {cell(each['doc'])}: {values(each)} |"
              for each in technique["params"]]
    lines += [f"| {kind} | `{each['name']}` | {cell(each['doc'])} |"
              for kind in ("invariant", "mutant") for each in technique[kind + "s"]]
    return "\n".join(lines) + "\n"


def main() -> None:
    listing = subprocess.check_output([sys.argv[1], "list", "--details", "--json", "--suite", ROOT])
    techniques = json.loads(listing)["techniques"]
    print("# Gallery\n\nThe built-in suite's goldens, parameters and invariants, written by "
          "`make gallery`.\nThe first value of a parameter is its default.\n")
    print(" ·\n".join(f"[{each['name']}](#{each['name']})" for each in techniques) + "\n")
    print("\n".join(map(section, techniques)), end="")


if __name__ == "__main__":
    main()

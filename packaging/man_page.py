"""Prints glassay's man page, made from what the program's own --help says."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator

ENVIRONMENT = {
    "GLASSAY_CACHE": "Where compiled plugins and shaders are kept. The default is glassay/ in the "
                     "user's cache directory.",
    "CC": "The compiler for techniques in C. The default is cc.",
    "GLASSAY_CFLAGS": "More flags for that compiler.",
}


def ask(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE, text=True,
                          env=os.environ | {"LC_ALL": "C", "LANGUAGE": "C"}).stdout


def text(words: str) -> str:
    """Words that roff prints as they are, even at the start of a line."""
    return r"\&" + words.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def tagged(tag: str, meaning: str) -> Iterator[str]:
    yield from (".TP", rf"\fB{text(tag)}\fR", text(meaning))


def paragraph(lines: list[str]) -> Iterator[str]:
    """Indented lines, such as examples and tables, keep their shape."""
    yield ".PP"
    for line in lines:
        yield from (".nf", text(line), ".fi") if line.startswith(" ") else (text(line),)


def command_section(program: str, command: str) -> Iterator[str]:
    usage, *blocks = [block.splitlines()
                      for block in ask(program, command, "--help").strip().split("\n\n")]
    yield ".SS " + text(re.sub(r"\[OPTION[^]]*\] ?", "", usage[1].strip()))
    for block in blocks:
        if not block or block[0] == "Help Options:":
            continue
        if block[0].endswith("Options:"):
            for line in block[1:]:
                option, _, meaning = line.strip().partition("  ")
                yield from tagged(option, meaning.strip())
        else:
            yield from paragraph(block)


def page(program: str) -> Iterator[str]:
    overview = ask(program, "--help")
    commands = re.findall(r"^  ([a-z][a-z-]*) +(\S.*)", overview, re.MULTILINE)
    usage, summary, *_ = overview.split("\n\n")
    yield f'.TH GLASSAY 1 "" "{ask(program, "--version").strip()}" "User Commands"'
    yield from (".SH NAME", rf"glassay \- {summary[0].lower()}{summary[1:].rstrip('.')}")
    yield from (".SH SYNOPSIS", text(usage.removeprefix("Usage: ")), ".SH COMMANDS")
    for command, purpose in commands:
        yield from tagged(command, purpose)
    for command, _ in commands:
        yield from command_section(program, command)
    yield from ('.SH "EXIT STATUS"', text(overview.split("Exit status: ")[1].strip()))
    yield ".SH ENVIRONMENT"
    for variable, meaning in ENVIRONMENT.items():
        yield from tagged(variable, meaning)
    yield from ('.SH "SEE ALSO"', "The manual, in share/doc/glassay under the same prefix.")


if __name__ == "__main__":
    print("\n".join(page(sys.argv[1])))

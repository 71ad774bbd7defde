"""Writes the command table, wrappers and entry points from Khronos's gl.xml."""

import argparse
import re
from importlib.resources import files
from pathlib import Path

from registry import Command, read_commands, read_other_commands
from rules import Classification, classify

BANNER = "// Generated from gl.xml by harness/instrument/generator/generate.py.\n"

# The wrappers use one C type for each calling convention, so that commands share invokers.
ABI_TYPES = {
    r".*\*|GLsync|GL\w*PROC\w*|GLegl\w+": ("void *", "pointer"),
    r"GL(float|clampf)": ("GLfloat", "float_value"),
    r"GL(double|clampd)": ("GLdouble", "double_value"),
    r"GL(enum|bitfield|uint|handleARB)": ("GLuint", "integer"),
    r"GL(int|sizei|fixed|clampx)": ("GLint", "integer"),
    r"GL(boolean|ubyte)": ("GLubyte", "integer"),
    r"GLbyte": ("GLbyte", "integer"),
    r"GLshort": ("GLshort", "integer"),
    r"GL(ushort|half\w*)": ("GLushort", "integer"),
    r"GL(intptr|sizeiptr)(ARB)?|GLvdpauSurfaceNV": ("GLintptr", "integer"),
    r"GLu?int64(EXT)?": ("GLint64", "integer"),
    r"void": ("void", ""),
}


def get_abi_type(c_type: str) -> tuple[str, str]:
    """Returns the C type, and the member of GlValue that holds it."""
    for pattern, abi_type in ABI_TYPES.items():
        if re.fullmatch(pattern, c_type):
            return abi_type
    raise SystemExit(f"gl.xml uses the type '{c_type}', which ABI_TYPES in {__file__} lacks")


def list_storage(command: Command, classification: Classification) -> list[str]:
    """Returns the member of GlCall that holds each parameter."""
    layout = classification.layout
    return [f"{layout.member}.{layout.fields[parameter.name]}" if parameter.name in layout.fields
            else f"arguments[{index}].{get_abi_type(parameter.c_type)[1]}"
            for index, parameter in enumerate(command.parameters)]


def format_parameters(command: Command) -> str:
    return ", ".join(f"{get_abi_type(parameter.c_type)[0]} a{index}"
                     for index, parameter in enumerate(command.parameters)) or "void"


def format_wrapper(command: Command, classification: Classification) -> str:
    layout = classification.layout
    return_type, result = get_abi_type(command.return_type)
    lines = ["GlCall call;", f"call.command = COMMAND_{command.name};"]
    if layout.member:
        lines.append(f"call.{layout.member} = zeroed_call.{layout.member};")
    lines += [f"call.{layout.member}.{name} = {value};" for name, value in layout.constants.items()]
    lines += [f"call.{member} = a{index};"
              for index, member in enumerate(list_storage(command, classification))]
    lines.append("dispatch_call(&call);")
    if result:
        lines.append(f"return call.result.{result};")
    body = "".join(f"    {line}\n" for line in lines)
    return f"static {return_type} wrap_{command.name}({format_parameters(command)}) {{\n{body}}}\n"


def format_invocation(command: Command, classification: Classification) -> str:
    return_type, result = get_abi_type(command.return_type)
    types = [get_abi_type(parameter.c_type)[0] for parameter in command.parameters]
    arguments = ", ".join(f"({c_type})call->{member}"
                          for c_type, member in zip(types, list_storage(command, classification)))
    assignment = f"call->result.{result} = " if result else ""
    return f"{assignment}(({return_type} (*)({', '.join(types) or 'void'}))function)({arguments});"


def format_wrappers(commands: list[Command]) -> str:
    invoker_indices: dict[str, int] = {}
    wrappers, descriptions = [], []
    for command in commands:
        classification = classify(command)
        invoker_index = invoker_indices.setdefault(format_invocation(command, classification),
                                                   len(invoker_indices))
        wrappers.append(format_wrapper(command, classification))
        descriptions.append(
            f"    {{OPERATION_{classification.operation}, {classification.is_recordable:d}, "
            f"{classification.is_tracked:d}, {invoker_index}}},")
    return "\n".join([
        BANNER, '#include "instrument/commands.h"\n', *wrappers,
        *(f"static void invoke_{index}(GlFunction function, GlCall *call) {{\n    {body}\n}}\n"
          for body, index in invoker_indices.items()),
        "const CommandInfo command_infos[GL_COMMAND_COUNT] = {", *descriptions, "};\n",
        "const char command_names[GL_COMMAND_COUNT][GL_COMMAND_NAME_SIZE] = {",
        *(f'    "{command.name}",' for command in commands), "};\n",
        "const GlFunction command_wrappers[GL_COMMAND_COUNT] = {",
        *(f"    (GlFunction)wrap_{command.name}," for command in commands), "};\n",
        "const CommandInvoker command_invokers[] = {",
        *(f"    invoke_{index}," for index in invoker_indices.values()), "};\n",
        "const uint16_t core_commands[GL_CORE_COMMAND_COUNT] = {",
        *(f"    COMMAND_{command.name}," for command in commands if command.is_core), "};\n"])


def format_export(command: Command, target: str, prologue: str = "", epilogue: str = "") -> str:
    """Returns an exported function that passes its arguments to the expression `target`."""
    return_type, result = get_abi_type(command.return_type)
    parameters = format_parameters(command)
    arguments = ", ".join(f"a{index}" for index in range(len(command.parameters)))
    body = (f"{prologue}{'return ' if result else ''}(({return_type} (*)({parameters}))"
            f"{target})({arguments});{epilogue}")
    # glad defines each command's name as a macro, so only the assembler sees it.
    declaration = f"{return_type} export_{command.name}({parameters})"
    return (f'PRELOAD_EXPORT {declaration} __asm__("{command.name}");\n'
            f"{declaration} {{\n    {body}\n}}\n")


def format_entry_point(command: Command) -> str:
    """Without an epilogue, the compiler reduces the function to a jump through its slot."""
    may_end_frame = (classify(command).operation in ("FINISH", "READBACK")
                     or command.name == "glFlush")
    return format_export(command, f"entry_point_slots[COMMAND_{command.name}]",
                         epilogue="\n    frames_end_if_requested();" if may_end_frame else "")


def format_untracked_entry_point(command: Command) -> str:
    return format_export(command, f'untracked_calls_begin("{command.name}", &cache)',
                         prologue="static _Atomic(GlFunction) cache;\n    ")


def format_entry_points(commands: list[Command], untracked_commands: list[Command]) -> str:
    return "\n".join([
        BANNER,
        *(f'#include "preload/{name}.h"'
          for name in ("entry_points", "frames", "symbols", "untracked_calls")), "",
        "GlFunction entry_point_slots[GL_COMMAND_COUNT] = {",
        *["    (GlFunction)entry_points_ignore_call,"] * len(commands), "};\n",
        *map(format_entry_point, commands),
        *map(format_untracked_entry_point, untracked_commands)])


def format_header(commands: list[Command]) -> str:
    core_commands = [command for command in commands if command.is_core]
    name_size = max(len(command.name) for command in commands) + 1
    return "\n".join([
        BANNER + "#pragma once\n", "#include <glad/gl.h>\n", "typedef enum {",
        *(f"    COMMAND_{command.name}," for command in commands), "} GlCommand;\n",
        f"enum {{ GL_COMMAND_COUNT = {len(commands)}, GL_CORE_COMMAND_COUNT = {len(core_commands)},"
        f" GL_COMMAND_NAME_SIZE = {name_size} }};\n", "typedef struct {",
        *(f"    {command.return_type} (*{command.name[2:]})"
          f"({', '.join(parameter.c_type for parameter in command.parameters) or 'void'});"
          for command in core_commands), "} GlFunctions;\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--registry", type=Path, default=Path(str(files("glad.files") / "gl.xml")))
    options = parser.parse_args()
    commands = read_commands(options.registry)
    (options.output_directory / "gl_wrappers.c").write_text(format_wrappers(commands))
    (options.output_directory / "gl_entry_points.c").write_text(
        format_entry_points(commands, read_other_commands(options.registry, commands)))
    (options.output_directory / "gl_commands.h").write_text(format_header(commands))


if __name__ == "__main__":
    main()

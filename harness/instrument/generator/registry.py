"""Reads the commands of desktop OpenGL and OpenGL ES 2 to 3.2 from Khronos's gl.xml."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

APIS = {"gl", "glcore", "gles2"}
# Commands of single-vendor extensions are included only as aliases of these.
MULTI_VENDOR_PREFIXES = ("GL_ARB_", "GL_EXT_", "GL_KHR_", "GL_OES_")


@dataclass(frozen=True)
class Parameter:
    name: str
    c_type: str


@dataclass(frozen=True)
class Command:
    name: str
    base_name: str  # of the command that it aliases, without "gl" and the vendor suffix
    return_type: str
    parameters: tuple[Parameter, ...]  # named as in the command that it aliases
    is_core: bool


def parse_declaration(element: ElementTree.Element) -> Parameter:
    name = element.findtext("name", "")
    c_type, _, array_suffix = "".join(element.itertext()).rpartition(name)
    return Parameter(name, c_type.strip() + (" *" if array_suffix else ""))


def list_required_commands(elements: list[ElementTree.Element]) -> set[str]:
    return {command.attrib["name"] for element in elements
            for requirement in element.findall("require") if requirement.get("api", "gl") in APIS
            for command in requirement.findall("command")}


def read_other_commands(path: Path, commands: list[Command]) -> list[Command]:
    """Returns every command of the registry that `commands` lacks."""
    names = {command.name for command in commands}
    others = []
    for element in ElementTree.parse(path).getroot().findall("commands/command"):
        prototype = parse_declaration(element.findall("proto")[0])
        if prototype.name not in names:
            others.append(Command(prototype.name, prototype.name[2:], prototype.c_type,
                                  tuple(map(parse_declaration, element.findall("param"))), False))
    return others


def read_commands(path: Path) -> list[Command]:
    """Returns the commands sorted by name."""
    root = ElementTree.parse(path).getroot()
    elements = {element.findtext("proto/name", ""): element
                for element in root.findall("commands/command")}
    aliases = {name: alias.attrib["name"] for name, element in elements.items()
               for alias in element.findall("alias")}
    extensions = [extension for extension in root.findall("extensions/extension")
                  if APIS & set(extension.attrib["supported"].split("|"))]
    core_names = list_required_commands(
        [feature for feature in root.findall("feature") if feature.attrib["api"] in APIS])
    names = core_names | list_required_commands(
        [each for each in extensions if each.attrib["name"].startswith(MULTI_VENDOR_PREFIXES)])
    names |= {name for name in list_required_commands(extensions) if aliases.get(name) in names}
    vendors = "|".join({extension.attrib["name"].split("_")[1] for extension in extensions})

    commands = []
    for name in sorted(names):
        canonical_name = aliases[name] if aliases.get(name) in names else name
        parameters = tuple(
            Parameter(parse_declaration(canonical).name, parse_declaration(own).c_type)
            for own, canonical in zip(elements[name].findall("param"),
                                      elements[canonical_name].findall("param"), strict=True))
        commands.append(Command(name, re.sub(f"^gl|({vendors})$", "", canonical_name),
                                parse_declaration(elements[name].findall("proto")[0]).c_type,
                                parameters, name in core_names))
    return commands

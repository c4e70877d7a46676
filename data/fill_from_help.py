#!/usr/bin/env python3
"""Fills the templates of a program's manual page and shell completions from its --help.

@PROGRAM@ is the program's name, @FUNCTION@ the same as an identifier, and @VERSION@ its version.
@OPTIONS@ and @COMMANDS@ are lists in roff. A line with @ROW@ is repeated for each row of completion_rows().

GOptionContext can neither list its options nor complete them, so --help is the only source.
"""

import argparse
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# "  --date=DAY   The day" and "  account add NAME   Add an account"
OPTION = re.compile(r"^  (?:-\w, )?(--[\w-]+)(?:=(\S+))? +(.+)$", re.MULTILINE)
COMMAND = re.compile(r"^  ([a-z][a-z-]*(?: [a-z][a-z-]*)?)((?: \S+)*?) +([A-Z][a-z].*)$", re.MULTILINE)


@dataclass(frozen=True)
class Option:
    name: str
    value: str
    summary: str


@dataclass
class Command:
    name: str
    operands: list[str]
    summary: str
    options: list[Option]


def ask(program: Path, *words: str) -> str:
    english = os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
    return subprocess.check_output([program.absolute(), *words], env=english, encoding="utf-8")


def parse_options(text: str) -> list[Option]:
    return [Option(*found) for found in OPTION.findall(text) if not found[0].startswith("--help-")]


def read_program(program: Path) -> tuple[Command, list[Command]]:
    """The program by itself, with the options that all its commands share, and those commands."""
    text = ask(program, "--help")
    commands = [
        Command(name, operands.split(), summary, parse_options(ask(program, *name.split(), "--help")))
        for name, operands, summary in COMMAND.findall(text)
    ]
    if not commands:
        return Command("", re.findall(r"\[FILE…\]", text), "", parse_options(text)), []
    shared = [option for option in commands[0].options if all(option in c.options for c in commands)]
    return Command("", [], "", shared), commands


def escape_roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-")
    return r"\&" + "".join(letter if letter.isascii() else f"\\[u{ord(letter):04X}]" for letter in text)


def roff_item(term: str, values: str, summary: str) -> str:
    return f".TP\n\\fB{escape_roff(term)}\\fI{escape_roff(values)}\\fR\n{escape_roff(summary)}"


def roff_options(options: list[Option]) -> str:
    return "\n".join(roff_item(o.name, o.value and f"={o.value}", o.summary) for o in options)


def roff_command(command: Command, shared: list[Option]) -> str:
    item = roff_item(command.name, "".join(f" {name}" for name in command.operands), command.summary)
    own = [option for option in command.options if option not in shared]
    return f"{item}\n.RS\n{roff_options(own)}\n.RE" if own else item


def completion_rows(name: str, commands: list[Command]) -> Iterator[tuple[str, str, str, str]]:
    """Each row has the commands typed so far, what may follow, the kind of value it takes, and a summary.

    What follows is a command's next word, an option, or an operand's position, where "rest" is any.
    """
    summaries = {command.name: command.summary for command in commands}
    for group in dict.fromkeys(command.name.split()[0] for command in commands if " " in command.name):
        if group not in summaries:
            words = [other.split()[1] for other in summaries if other.startswith(f"{group} ")]
            yield name, group, "", ", ".join(words)
    for command in commands:
        path = [name, *command.name.split()]
        if command.name:
            yield " ".join(path[:-1]), path[-1], "", command.summary
        for option in command.options:
            yield " ".join(path), option.name, option.value, option.summary
        for position, operand in enumerate(command.operands, 1):
            yield " ".join(path), "rest" if "…" in operand else str(position), operand.strip("[…]"), ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--templates", type=Path, nargs="+", required=True)
    parser.add_argument("--outputs", type=Path, nargs="+", required=True)
    arguments = parser.parse_args()

    name = arguments.program.name
    program, commands = read_program(arguments.program)
    rows = [shlex.join(row) for row in completion_rows(name, [program, *commands])]
    values = {
        "PROGRAM": name,
        "FUNCTION": name.replace("-", "_"),
        "VERSION": ask(arguments.program, "--version").split()[-1],
        "OPTIONS": roff_options(program.options),
        "COMMANDS": "\n".join(roff_command(command, program.options) for command in commands),
    }
    for template, output in zip(arguments.templates, arguments.outputs, strict=True):
        text = re.sub(r"@(\w+)@", lambda found: values.get(found[1], found[0]), template.read_text("utf-8"))
        text = re.sub(r"(.*)@ROW@\n", lambda found: "".join(f"{found[1]}{row}\n" for row in rows), text)
        output.write_text(text, "utf-8")


if __name__ == "__main__":
    main()

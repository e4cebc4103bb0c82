"""Lays out `--help`. Typer's own layout shows Python's types, and changes from one version to the next."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from typer.core import TyperCommand, TyperGroup

_OPTIONS = "Options"
_WIDEST_TERM = 24


def usage_pieces(command: TyperCommand) -> list[str]:
    return ["[OPTIONS]", *map(_term, _shown(command.params, "argument"))]


def write_command_help(command: TyperCommand, ctx: Any, formatter: Any) -> None:
    """The command's epilog is its example."""
    _write_opening(command, ctx, formatter)
    with formatter.section("Example"):
        _write_unwrapped(formatter, command.epilog or "")
    _write_parameters(command, ctx, formatter)


def write_overview(group: TyperGroup, ctx: Any, formatter: Any) -> None:
    """Each command's first sentence and its example, under the heading of what it is for."""
    _write_opening(group, ctx, formatter)
    commands: Mapping[str, Any] = group.commands
    width = max(map(len, commands))
    for heading, names in groupby(commands, lambda name: commands[name].rich_help_panel):
        with formatter.section(heading):
            for name in names:
                summary = " ".join(commands[name].help.split()).partition(". ")[0].removesuffix(".")
                formatter.write_dl([(name.ljust(width), f"{summary}.")])
                _write_unwrapped(formatter, f"{'':{width}}  $ {commands[name].epilog}")
    _write_parameters(group, ctx, formatter)
    formatter.write_paragraph()
    formatter.write_text(f"For a command's options, run: {ctx.command_path} COMMAND --help")


def _write_opening(command: TyperCommand | TyperGroup, ctx: Any, formatter: Any) -> None:
    command.format_usage(ctx, formatter)
    command.format_help_text(ctx, formatter)


def _write_unwrapped(formatter: Any, line: str) -> None:
    """A command line stays whole, so that it can be copied."""
    formatter.write(f"{'':{formatter.current_indent}}{line}\n")


def _write_parameters(command: TyperCommand | TyperGroup, ctx: Any, formatter: Any) -> None:
    parameters = command.get_params(ctx)
    sections = {"Arguments": _shown(parameters, "argument"), _OPTIONS: []}
    for option in _shown(parameters, "option"):
        sections.setdefault(getattr(option, "rich_help_panel", None) or _OPTIONS, []).append(option)
    for heading, members in sections.items():
        if members:
            with formatter.section(heading):
                formatter.write_dl([(_term(member), _explanation(member)) for member in members], col_max=_WIDEST_TERM)


def _shown(parameters: list[Any], kind: str) -> list[Any]:
    return [parameter for parameter in parameters if parameter.param_type_name == kind and not parameter.hidden]


def _term(parameter: Any) -> str:
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return value
    flags = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    return flags if parameter.is_flag else f"{flags} {value}"


def _explanation(parameter: Any) -> str:
    text = parameter.help or ""
    if parameter.param_type_name == "argument" or parameter.is_flag:
        return text
    if parameter.required:
        return f"{text} Required."
    default = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
    return text if default is None else f"{text} Default: {default}."

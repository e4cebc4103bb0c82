"""What people expect of any command line."""

import os
import re
import shlex
import subprocess
import sys
from importlib.metadata import version

import pytest
import typer.main

from setsight import __version__
from setsight.cli import app

COMMANDS = typer.main.get_command(app).commands
# It sets a terminal's title. Click would strip a colour code from a pipe by itself.
ESCAPE = "\x1b]0;title\x07"


def test_the_version_is_the_installed_one(run):
    assert run("--version") == (0, f"setsight {version('setsight')}\n", "")
    assert __version__ == version("setsight")


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help_is_plain_and_fits_80_columns(run, name):
    status, text, _ = run(f"{name} --help")
    assert (status, run(f"{name} -h")) == (0, (0, text, ""))
    assert not re.search(r"<\w|[{}]|\[\[|\.\.\.\]?\.\.\.|x[<>]=|None|BOOL|TEXT|INTEGER", text)
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_has_every_flag_and_an_example_that_parses(run, name):
    command, text = COMMANDS[name], run(f"{name} -h").stdout
    options = [option for option in command.params if option.param_type_name == "option" and not option.hidden]
    assert {flag for option in options for flag in option.opts} <= set(re.findall(r"-[\w-]+", text))
    program, typed, *arguments = shlex.split(example := re.search("Example:\n +(.*)", text)[1])
    assert (program, typed, command.make_context(name, arguments).args) == ("setsight", name, [])
    assert f"$ {example}\n" in run("-h").stdout


def test_help_gives_the_arguments_the_choices_and_the_defaults(run):
    assert run("teach -h").stdout.startswith("Usage: setsight teach [OPTIONS] NAME [PICTURE]...\n")
    assert re.search(r"--take first\|random +Which .* Default: first\.", run("stats -h").stdout)


def test_with_no_command_it_lists_them_by_what_they_are_for(run):
    status, text, _ = run("")
    sections = (section.split(":\n", 1) for section in text.split("\n\n") if "$ " in section)
    groups = {heading: re.findall(r"^  (\w+)", rows, re.MULTILINE) for heading, rows in sections}
    assert (status, groups["Puzzles and odds"]) == (2, ["sets", "count", "stats", "reach"])
    assert [name for names in groups.values() for name in names] == list(COMMANDS)


@pytest.mark.parametrize(
    ("typed", "offered"), [("so", ["solve"]), ("solve --j", ["--json"]), ("watch --mode r", ["referee"])]
)
def test_the_shell_is_offered_commands_flags_and_choices(run, monkeypatch, typed, offered):
    monkeypatch.setenv("_SETSIGHT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"setsight {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert run("").stdout.split() == offered


@pytest.mark.slow
def test_completion_is_installed_for_the_shell_that_asks(tmp_path):
    # With a second command to run, bash stays the parent process, by which the shell is known.
    script = f"{shlex.quote(sys.executable)} -m setsight --install-completion && source ~/.bashrc && complete -p"
    environment = {**os.environ, "HOME": str(tmp_path)}
    assert "_setsight_completion setsight" in subprocess.check_output(
        ["bash", "-c", script], env=environment, text=True
    )


@pytest.mark.parametrize(
    ("line", "due"),
    [
        ("solve a.jpg --out a.{}", 2),
        ("solve a{}.jpg", 1),
        ("solve a.jpg --model {}", 1),
        ("solve a.jpg --{}", 2),
        ("--{}", 2),
        ("so{}", 2),
        ("link {}", 2),
        ("stats --take {}", 2),
        ("models {}", 1),
        ("count {}", 1),
        ("evaluate {}", 1),
    ],
)
def test_an_escape_code_is_shown_as_text_in_any_error(run, line, due):
    status, stdout, stderr = run(line.format(ESCAPE))
    assert (status, "\x1b" in stdout + stderr, "\\x1b]0;title" in stderr) == (due, False, True)


@pytest.mark.parametrize(("option", "limit"), [("--deals", 10**10), ("--games", 10**9)])
def test_a_simulation_that_would_never_end_is_refused(run, option, limit):
    for amount in (limit + 1, 10**30):
        status, _, stderr = run(f"stats {option} {amount}")
        assert (status, option in stderr, str(limit) in stderr) == (2, True, True)

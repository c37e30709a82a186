"""The calculators' commands."""

import typer

from .board import show_board
from .icm import show_icm
from .odds import show_odds

commands = typer.Typer()
commands.command("odds")(show_odds)
commands.command("board")(show_board)
# A negative stack would otherwise be reported as an unknown option.
commands.command("icm", context_settings={"ignore_unknown_options": True})(show_icm)

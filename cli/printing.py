"""Results go to standard output, all else to standard error. Text is never taken as markup."""

import codecs
import json
import sys

from rich.console import Console, RenderableType

from gpueq.text import printable

SPELLED_OUT = "gpueq-spelled-out"


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].replace("±", "+/-")
    return text.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(SPELLED_OUT, _spell_out)


def say(result: RenderableType = "") -> None:
    """Print a result: a line of text, or a Rich table or grid."""
    console = Console(markup=False, highlight=False, emoji=False)
    if isinstance(result, str):
        console.print("\n".join(map(printable, result.split("\n"))), soft_wrap=True)
    else:
        console.print(result)


def say_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def tell(message: str) -> None:
    """Print one line of progress, warning or error."""
    print(printable(message), file=sys.stderr, flush=True)

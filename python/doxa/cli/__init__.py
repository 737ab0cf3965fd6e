"""The ``doxa`` command. Results go to standard output or files, all else to standard error."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from doxa._base.errors import DoxaError
from doxa.cli._output import print_note

# A command is imported only when it runs, so that `doxa --help` is instant.
_COMMANDS = {
    "analyze": "Report what the reviews in a file complain about and praise.",
    "demo": "Analyze a bundled sample of made-up reviews.",
    "lexicon": "Learn which words are good and bad in a file's domain.",
    "topics": "Find the topics of the texts in a file.",
    "cluster": "Group similar texts.",
    "train": "Train a classifier on labelled texts, and save it.",
    "predict": "Label texts with a saved model.",
    "evaluate": "Cross-validate a classifier.",
}

_FAILED, _MISUSED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141

app = App(
    name="doxa",
    help="Opinion mining for English, Chinese and Korean.",
    version=lambda: version("doxa"),
    default_parameter=Parameter(negative=()),
    exit_on_error=False,
    print_error=False,
    suppress_keyboard_interrupt=False,
    result_action="return_value",
)
for place, (name, summary) in enumerate(_COMMANDS.items()):
    app.command(f"doxa.cli.{name}:{name}", name=name, help=summary, sort_key=place)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    # Imports and lists of texts make many objects and no cycles; collecting took a sixth of a run.
    gc.set_threshold(200_000)
    # And the collections at exit took a third of a second, to free what the system frees anyway.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A legacy console cannot show every character of the help's examples.
        sys.stdout.reconfigure(errors="replace")
    try:
        app(arguments)
    except CycloptsError as error:
        return _complain(str(error), _MISUSED)
    except DoxaError as error:
        return _complain(str(error), _FAILED)
    except BrokenPipeError:
        # Whoever read the output, `head` perhaps, has had enough. Python must not flush to them.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        path = error.filename2 or error.filename
        return _complain(f"{path}: {error.strerror}" if path else str(error), _FAILED)
    except MemoryError:
        return _complain("there is not enough memory for this job", _FAILED)
    except KeyboardInterrupt:
        return _complain("interrupted", _INTERRUPTED)
    return 0


def _complain(message: str, status: int) -> int:
    print_note(f"doxa: {message}")
    return status

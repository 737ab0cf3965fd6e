"""Running code in a process with little memory."""

import subprocess
import sys

import pytest

_SCRIPT = """
import resource, sys
import doxa
from scipy import sparse
from doxa.tables import read_reviews
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
for argument in sys.argv[1:]:
    try:
        {function}(argument)
        print("accepted")
    except doxa.InputError as error:
        print(error)
"""


def refusals(function, arguments):
    """What ``function`` says of each argument, with 2 GB for the whole process."""
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the memory cap")
    command = [sys.executable, "-c", _SCRIPT.format(function=function), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()

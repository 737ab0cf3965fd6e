"""Running code in a process with little memory."""

import subprocess
import sys

import pytest

_SCRIPT = """
import resource, sys
import doxa
from doxa.tables import read_reviews
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
for path in sys.argv[1:]:
    try:
        {function}(path)
        print("accepted")
    except doxa.InputError as error:
        print(error)
"""


def refusals(function, paths):
    """What ``function`` says of each file, with 2 GB for the whole process."""
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the memory cap")
    command = [sys.executable, "-c", _SCRIPT.format(function=function), *paths]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()

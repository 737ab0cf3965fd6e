"""Making one of the tests' own workers die."""

import os
import signal
from contextlib import suppress


def die_once(mark):
    """Kill this process, unless an earlier one has left the mark."""
    with suppress(FileExistsError):
        mark.touch(exist_ok=False)
        os.kill(os.getpid(), signal.SIGKILL)


def kill_a_worker(client):
    """Kill one of the cluster's two worker processes."""
    os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)


def after_call(monkeypatch, owner, name, number, fault):
    """Run ``fault`` after so many calls of a function. Returns the list of its calls."""
    function, calls = getattr(owner, name), []

    def counted(*arguments):
        result = function(*arguments)
        calls.append(arguments)
        if len(calls) == number:
            fault()
        return result

    monkeypatch.setattr(owner, name, counted)
    return calls


def interrupt(*_):
    raise KeyboardInterrupt

"""Ctrl-C stops fits that would otherwise run for hours."""

import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from scipy import sparse

import doxa
from doxa.cli.demo import SAMPLE

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent")

COUNTS = np.random.default_rng(0).poisson(0.1, (2000, 500))
RING = sparse.diags_array([np.ones(499_999), [1.0]], offsets=[1, -499_999], format="csr")

FITS = {
    "gibbs": lambda steps: doxa.LDA(20, n_iter=steps, tol=0).fit(COUNTS),
    "variational": lambda steps: doxa.LDA(20, method="variational", n_iter=steps, tol=0).fit(
        COUNTS
    ),
    "plsa": lambda steps: doxa.PLSA(20, n_iter=steps, tol=0).fit(COUNTS),
    "kmeans": lambda steps: doxa.KMeans(20, n_init=steps).fit(COUNTS),
    "rank": lambda steps: doxa.polarity_rank(RING, [0], [1], damping=0.999999, max_iter=steps),
}


@pytest.mark.parametrize("name", FITS)
@pytest.mark.filterwarnings("ignore")
def test_ctrl_c_interrupts_a_fit(name):
    FITS[name](1)  # An interrupted import would break the tests that follow.
    # A shell starts background jobs with SIGINT ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            FITS[name](10**6)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, earlier)


def test_ctrl_c_ends_the_command_with_nothing_written(tmp_path):
    header, *rows = SAMPLE.read_text("utf-8").splitlines()
    lines = [f"{row[:-1]} {copy}{row[-1]}" for copy in range(300) for row in rows]
    (tmp_path / "in.csv").write_text("\n".join([header, *lines]), "utf-8")
    with subprocess.Popen(
        [sys.executable, "-m", "doxa", "analyze", "in.csv", "--out", "out"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert "100%" in command.stderr.readline()
        command.send_signal(signal.SIGINT)
        said = command.stderr.read()
    assert command.returncode == 130
    assert said.endswith("doxa: interrupted\n")
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]

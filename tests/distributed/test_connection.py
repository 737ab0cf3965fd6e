import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

from doxa import InputError, Vectorizer
from doxa.cli import main
from doxa.distributed import ClusterError, Shards, connect, connection, fit
from doxa.distributed.connection import VERSION
from doxa.distributed.tasks import Job, finish


def test_a_local_cluster_listens_on_loopback_alone(client):
    processes = map(psutil.Process, [os.getpid(), *client.run(os.getpid).values()])
    sockets = [own for process in processes for own in process.net_connections()]
    assert {own.laddr.ip for own in sockets if own.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_an_unreachable_scheduler_gets_a_sentence():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{bound.getsockname()[1]}"
        refusal = pytest.raises(ClusterError, match=f"no Dask scheduler answered at {address}")
        with refusal, connect(address, timeout=0.5):
            pass


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either"),
        ({"workers": 0}, "at least 1"),
        ({"scheduler": "pigeon://127.0.0.1"}, "not a scheduler's address"),
    ],
)
def test_bad_options_get_a_sentence(options, message):
    with pytest.raises(InputError, match=message), connect(**options):
        pass


def test_a_worker_with_another_release_is_named(client, tmp_path, capsys):
    about = tmp_path / "doxa-0.0.1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: doxa\nVersion: 0.0.1\n")
    (tmp_path / "a.csv").write_text("review\nfine\n")
    command = [sys.executable, "-m", "distributed.cli.dask_worker", client.scheduler.address]
    command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command += ["--no-nanny", "--nthreads", "1", "--local-directory", tmp_path]
    path = os.pathsep.join([str(tmp_path), *sys.path])
    known = set(client.nthreads())
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONPATH": path}, stderr=subprocess.DEVNULL
    ) as worker:
        try:
            client.wait_for_workers(3, timeout=120)
            [address] = set(client.nthreads()) - known
            sentence = (
                f"the worker at {address} has doxa 0.0.1, but this machine has doxa {VERSION}"
            )
            with pytest.raises(ClusterError, match=sentence):
                fit(Vectorizer(), Shards.of([["a text"]]))
            with pytest.raises(ClusterError, match=sentence):  # As if it had joined in mid-fit.
                client.compute(Job(list).on(), workers=[address]).result()
            options = ["--scheduler", client.scheduler.address, "--out", str(tmp_path / "out")]
            assert main(["analyze", str(tmp_path / "a.csv"), *options]) == 1
            assert sentence in capsys.readouterr().err
        finally:
            client.retire_workers(list(set(client.nthreads()) - known), close_workers=True)
            worker.kill()


def test_work_that_kills_every_worker_gets_a_sentence(client):
    def allow(dask_scheduler, failures):
        dask_scheduler.allowed_failures = failures

    client.run_on_scheduler(allow, failures=0)
    try:
        with pytest.raises(ClusterError, match="lack of memory"):
            finish([Job(os._exit, 1).on()])
    finally:
        client.run_on_scheduler(allow, failures=3)


def test_without_dask_the_extra_is_named(tmp_path):
    script = "import sys; sys.modules['distributed'] = None; from doxa.cli import main; main()"
    command = [sys.executable, "-c", script, "analyze", "a.csv", "--workers", "2"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert "doxa: a cluster needs Dask: pip install 'dask[dataframe,distributed]'" in done.stderr


def test_workers_that_stay_paused_get_a_sentence(client, monkeypatch):
    def set_status(status, dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = 1e-9 if status == "paused" else 0.8

    monkeypatch.setattr(connection, "WORKER_SECONDS", 0)
    client.run(set_status, "paused")
    try:
        while any(w["status"] == "running" for w in client.scheduler_info()["workers"].values()):
            time.sleep(0.05)
        with pytest.raises(ClusterError, match="every worker has paused"):
            finish([Job(list).on()])
    finally:
        client.run(set_status, "running")

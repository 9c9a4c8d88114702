"""A real Dask scheduler and two worker processes, on loopback."""

import json
import subprocess
import sys
import time
from pathlib import Path

import distributed
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import seisinv
from seisinv.engine import cluster as dask_cluster
from seisinv.engine import passes
from tests.helpers import assert_same_records

pytestmark = pytest.mark.usefixtures("small_ensemble")


@pytest.fixture
def cluster():
    def start(kind, *options):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{kind}",
            "--scheduler-file",
            "at.json",
        ]
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen([*command, *local, *options], stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    try:
        processes += [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        for _ in range(600):
            if Path("at.json").exists() and Path("at.json").read_text().endswith("}"):
                break
            time.sleep(0.1)
        address = json.loads(Path("at.json").read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[0], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_results_even_when_a_worker_dies(cli, demo, cluster, monkeypatch):
    address, _, workers = cluster
    monkeypatch.setattr(passes, "_BLOCK_TRACES", (50, 50))
    command = f"posterior {demo}/survey.sgy -c {demo}/config.yaml --realisations 1"
    assert_same_records(
        cli.records(f"{command} -o dask --scheduler {address}"), cli.records(f"{command} -o local")
    )
    assert (
        Path("dask/realisation-1.sgy").read_bytes() == Path("local/realisation-1.sgy").read_bytes()
    )
    assert "outside the range" in cli.refusal(
        f"posterior seis00.txt --set noise.variance=0 --scheduler {address}"
    )

    command = f"prospect {demo}/survey.sgy -c {demo}/config.yaml"
    assert_same_records(
        cli.records(f"{command} -o far --scheduler {address}"), cli.records(f"{command} -o near")
    )

    def kill_one(done, total):
        if done > total // 4:
            workers[0].kill()

    arguments = demo / "survey.sgy", demo / "config.yaml"
    survived = seisinv.decide(*arguments, scheduler=address, progress=kill_one)
    assert workers[0].poll() is not None
    assert_same_records(list(survived), list(seisinv.decide(*arguments)))


def test_a_malformed_address_is_named(cli):
    assert "nonsense://" in cli.refusal("zones seis01.txt --scheduler nonsense://127.0.0.1:1")


def test_a_worker_without_seisinv_and_a_dead_scheduler_each_give_one_line(
    cli, cluster, monkeypatch, caplog
):
    address, scheduler, _ = cluster
    command = f"zones seis01.txt --scheduler {address}"
    with distributed.Client(address, set_as_default=False) as client:
        client.run_on_scheduler(exec, "import sys; sys.modules['seisinv'] = None", {})
        client.run(exec, "import sys; sys.modules['seisinv'] = None", {})
        (line,) = cli.refusal(command).splitlines()
        assert "has no seisinv" in line
        client.run(exec, "import sys; del sys.modules['seisinv']", {})
    assert cli.record(command)["map_top"] == 43

    monkeypatch.setattr(dask_cluster, "_CONNECT_S", 1)
    monkeypatch.setattr(passes, "_BLOCK_TRACES", (2, 2))
    with pytest.raises(seisinv.SeisinvError, match=r"\AThe Dask cluster at .* failed: .*\Z"):
        seisinv.zones(["seis01.txt"] * 40, scheduler=address, progress=lambda *_: scheduler.kill())
    assert [record for record in caplog.records if record.levelname != "INFO"] == []


def test_a_cluster_in_this_process_leaves_blas_as_it_was():
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with (
        threadpool_limits(2),
        distributed.LocalCluster(n_workers=1, processes=False, **local) as own,
    ):
        seisinv.zones("seis01.txt", scheduler=own.scheduler_address)
        assert {each["num_threads"] for each in threadpool_info()} == {2}

"""The Slurm profile on a real one-node cluster, from Debian's slurm-wlm and munge.

The cluster lives in namespaces of its own: its only network is loopback, and it dies with the test.
"""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from support import QUICK, ROOT, digests

pytestmark = pytest.mark.skipif(
    os.geteuid() != 0 or not shutil.which("slurmctld"), reason="needs root, slurm-wlm and munge"
)

CLUSTER = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket={state}/munge.socket
StateSaveLocation={state}
SlurmdSpoolDir={state}/spool
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
SlurmctldLogFile={state}/slurmctld.log
SlurmdLogFile={state}/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc={state}/jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
"""
SCRIPT = """
set -e
# Not SLURM_CONF, which the plugin drops from a job's environment.
mount --bind {state} /etc/slurm
hostname localhost
ip link set lo up
# The resolver takes a host with only 127.0.0.1 to have no IPv4 at all.
ip address add 127.0.0.2/8 dev lo
mungekey --create --keyfile {state}/munge.key
munged --force --key-file {state}/munge.key --socket {state}/munge.socket \\
    --pid-file {state}/munge.pid --log-file {state}/munge.log --seed-file {state}/munge.seed
slurmctld
slurmd
timeout 60 sh -c 'until sinfo --noheader | grep -q idle; do sleep 1; done'
ss --listening --tcp --numeric --no-header > {state}/listening.txt
{run}
scontrol shutdown
"""
TABLES = ["bassette/simulation.parquet", "blackjack/counting.parquet", "blackjack/by_count.parquet"]


def jobs_completed(folder, *arguments):
    """Runs `bassette` with these arguments on a new cluster."""
    state = folder / "cluster"
    (state / "spool").mkdir(parents=True)
    (state / "slurm.conf").write_text(CLUSTER.format(state=state))
    run = [sys.executable, "-m", "bassette", *arguments]
    run += ["--workflow-profile", "slurm", "--slurm-status-command", "squeue"]
    run += ["--slurm-init-seconds-before-status-checks", "5"]
    isolated = ["unshare", "--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
    done = subprocess.run(
        [*isolated, "bash", "-c", SCRIPT.format(state=state, run=shlex.join(run))],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert done.returncode == 0, done.stderr
    listening = [line.split()[3] for line in (state / "listening.txt").read_text().splitlines()]
    assert listening and all(address.startswith("127.") for address in listening)
    return (state / "jobs.txt").read_text().count("JobState=COMPLETED")


def test_sharded_results_equal_the_local_ones(built, tmp_path):
    (tmp_path / "config.yaml").write_text(
        "bassette: {simulation: {shards: 2}}\nblackjack: {simulation: {shards: 3}}\n"
    )
    assert jobs_completed(tmp_path, "run", *(f"results/{table}" for table in TABLES), *QUICK) == 7
    sharded, local = digests(tmp_path / "results"), digests(built.results)
    assert [sharded[table] for table in TABLES] == [local[table] for table in TABLES]


def test_a_survey_equals_the_local_one(tmp_path):
    shutil.copy(ROOT / "docs/example/book.md", tmp_path)
    assert jobs_completed(tmp_path, "survey", "book.md", "--out", "cluster_survey") >= 1
    local = [sys.executable, "-m", "bassette", "survey", "book.md", "--out", "local_survey"]
    subprocess.run(local, cwd=tmp_path, check=True)
    on_cluster, here = digests(tmp_path / "cluster_survey"), digests(tmp_path / "local_survey")
    assert on_cluster["survey.parquet"] == here["survey.parquet"]

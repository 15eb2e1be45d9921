# bassette run --workflow-profile slurm
# Needs the `slurm` extra, and this folder and environment on a file system that the nodes share.
# Without Slurm's accounting, add: --slurm-status-command squeue
executor: slurm
jobs: 100
cores: 200
latency-wait: 60
set-threads:
  banking_shard: 2
  counting_shard: 2
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy

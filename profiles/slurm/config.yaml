# snakemake --profile profiles/slurm; docs/cluster.md explains it. profiles/default applies too.
executor: slurm
jobs: 100           # the most that are queued or running; -j lowers it
resources:
  runtime: 1440     # the most minutes that a job may ask for
retries: 2          # each further attempt asks for twice the memory and time
latency-wait: 60
# squeue answers on every cluster, whereas sacct needs the accounting database.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
# Most clusters need these:
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition

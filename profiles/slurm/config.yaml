# Used beside profiles/default. Only jobs that start a vLLM server go to the cluster.
executor: slurm
jobs: 64
latency-wait: 60
# Otherwise any other run in this folder deletes the empty log folders of queued jobs, which then cannot start.
slurm-keep-successful-logs: true
# For each model: minutes, megabytes for each of its GPUs, and cores.
# A job that runs out of time goes on from the store when rerun.
default-resources:
  runtime: 1440
  mem_mb: 128000
  cpus_per_task: 16

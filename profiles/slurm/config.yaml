# Used beside profiles/default. Only jobs that start a vLLM server go to the cluster.
executor: slurm
jobs: 64
latency-wait: 60
# For each model: minutes, megabytes and cores. A job that runs out of time goes on from the store when rerun.
default-resources:
  runtime: 1440
  mem_mb: 128000
  cpus_per_task: 16

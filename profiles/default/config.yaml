keep-going: true
rerun-incomplete: true
# Takes jobs in order of priority, and does not wait for a solver between them.
scheduler: greedy
# Each job's `code` and `settings` files already stand for its code, params and inputs, and do not change when the folder moves.
rerun-triggers: [mtime]
# A rule's body only hands its job to holdfast's launcher, and needs no Snakemake process of its own.
force-use-threads: true

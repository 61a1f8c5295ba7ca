keep-going: true
rerun-incomplete: true
# Takes jobs in order of priority, and does not wait for a solver between them.
scheduler: greedy
# Each job's settings file already stands for its code and params, and does not change when the folder moves.
rerun-triggers: [mtime, input]

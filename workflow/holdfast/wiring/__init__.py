"""What the Snakefile needs: each job's settings and inputs, and the checks around a run."""

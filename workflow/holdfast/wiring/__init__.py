"""What the rule files stand on: the files that stand for code and config, the launcher, and the check before a run."""

"""One module for each statistic. Each has `compute(data, context)`."""

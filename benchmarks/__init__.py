"""Each workload runs beside its peer or its baseline, checks its answer, and yields rows of ratios."""

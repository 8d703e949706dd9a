"""Is this ranking better? Judged collections, experiments, tuning and reports."""

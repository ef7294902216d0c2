"""From settings to the jobs of a run. Light to import: the Snakefile loads it."""

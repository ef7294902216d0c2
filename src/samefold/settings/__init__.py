"""Typed configuration. Light to import: the Snakefile loads it."""

"""Loaders and generators of the built-in datasets."""

"""Classifiers made of hyperplanes, and the small network that feeds one of them."""

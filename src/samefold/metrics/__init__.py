"""Measures of predictions. The settings import this package, so it must load without NumPy."""

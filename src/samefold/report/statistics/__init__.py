"""Estimates, tests and rankings."""

"""Checks for leaks that would make a comparison look better than it is."""

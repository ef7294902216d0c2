"""Splits, tuning and the fits of one job."""

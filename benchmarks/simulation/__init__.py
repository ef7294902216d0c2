"""The data and the learners of error_rates.py."""

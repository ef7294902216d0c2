"""Bayesian max-margin projections and their comparators. Every equation is reconstructed."""

"""Transformations that both workflow rules and estimators use."""

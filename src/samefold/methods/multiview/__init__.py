"""Zhu et al.: multi-view classifiers that learn from a Universum."""

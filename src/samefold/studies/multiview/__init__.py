"""Zhu et al.: Universum-based multi-view global and local structural risk minimisation."""

"""Wen et al. (2017): infinite max-margin linear discriminant projection."""

"""The Python interface: `samefold.compare`, `load_results` and `load_model`."""

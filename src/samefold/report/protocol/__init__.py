"""A paragraph on how the study was run, for a paper's methods section."""

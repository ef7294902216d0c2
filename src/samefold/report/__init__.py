"""Statistics, claims, tables, figures and the page."""

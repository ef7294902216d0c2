"""The tables that every study gets, and their file formats."""

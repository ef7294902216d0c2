"""The figures that every study gets, and how any figure is saved."""

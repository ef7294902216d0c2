"""The usual comparators, written to share work between the settings of a grid."""

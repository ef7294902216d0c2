"""Each paper's own metrics and figures. Nothing in the core imports them."""

"""Zhang and Li (2018): thresholds for Fisher's linear discriminant."""

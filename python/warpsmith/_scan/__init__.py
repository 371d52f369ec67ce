"""Running sums and their kin."""

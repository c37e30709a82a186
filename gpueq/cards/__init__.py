"""Cards, combos, classes, ranges, suit symmetry and hand values."""

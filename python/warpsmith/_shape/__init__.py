"""Views, rearrangements and joins."""

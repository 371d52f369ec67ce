"""What maintainers run. None of it is installed."""

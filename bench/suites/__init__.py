"""The rows, by topic. Each module has a `results` function that measures the chosen ones."""

"""Measures the limits, the installed peers and Warpsmith in one run. See docs/performance.md."""

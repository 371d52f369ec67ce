"""Devices, streams and traces."""

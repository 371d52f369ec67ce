"""Deferred and fused work."""

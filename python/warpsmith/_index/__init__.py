"""Picking elements by position."""

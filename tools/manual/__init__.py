"""Builds the manual as a site. mkdocs.yml loads hooks.py."""

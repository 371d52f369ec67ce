"""Parts of PyCUDA that are not documented, and that libraries import."""

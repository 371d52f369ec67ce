"""The array type, its dtypes, and making arrays."""

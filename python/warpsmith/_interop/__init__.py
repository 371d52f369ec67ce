"""Working beside other libraries."""

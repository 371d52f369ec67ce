"""PyCUDA's interface over Warpsmith, on the cuda and cpu devices."""

# The release whose behaviour this follows.
VERSION = (2025, 1)
VERSION_STATUS = ""
VERSION_TEXT = "2025.1"

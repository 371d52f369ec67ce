"""Parts of PyOpenCL that are not documented, and that loopy and other libraries import."""

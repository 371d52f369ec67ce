"""Norms, diagonals and traces. The decompositions and solvers of numpy.linalg are not here."""

from ._linalg.norms import diagonal, matrix_norm, norm, trace, vector_norm

__all__ = ["diagonal", "matrix_norm", "norm", "trace", "vector_norm"]

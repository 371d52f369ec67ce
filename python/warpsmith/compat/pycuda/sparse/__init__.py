"""Products with sparse matrices, on warpsmith.scipy.sparse, and conjugate gradients."""

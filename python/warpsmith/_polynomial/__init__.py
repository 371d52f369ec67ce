"""Series of polynomials, as in numpy.polynomial."""

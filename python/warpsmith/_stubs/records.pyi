from numpy.typing import DTypeLike

def c_declaration(dtype: DTypeLike, name: str) -> str:
    """Source that declares the record `dtype` as the struct `name`, for CUDA and OpenCL C.

    The struct has exactly the record's layout, with every gap spelled out. Put it before the source
    of a Module.

    >>> print(ws.c_declaration(np.dtype([("id", "i4"), ("mass", "f4")]), "particle"))
    typedef struct particle {
      int id;
      float mass;
    } particle;
    ...
    """

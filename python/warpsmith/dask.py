"""Arrays as Dask's chunks. Importing this module tells Dask about them.

As a worker's preload, it also makes all that reaches the worker arrive on its default device.
"""

from ._interop.dask import dask_setup, local_cluster

__all__ = ["dask_setup", "local_cluster"]

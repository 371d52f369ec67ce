"""The exception for what the driver refuses."""

from warpsmith import Error

CUDADriverError = Error

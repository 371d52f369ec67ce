"""PyOpenCL's contexts, queues, memory and programs."""

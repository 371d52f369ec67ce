"""Record and vector dtypes."""

__all__: list[str] = []

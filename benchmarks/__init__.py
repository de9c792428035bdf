"""Measurements against peers, in one run. Run them as `python -m benchmarks.NAME`."""

"""Long runs and measurements. Run one from the checkout, as in `python -m benchmarks.speed`."""

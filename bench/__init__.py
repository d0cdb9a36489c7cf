"""Measurements. `docs/performance.md` has their figures and says how to run each."""

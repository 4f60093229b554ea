"""Measurements. Run each as `python -m bench.NAME`; docs/figures.md lists them."""

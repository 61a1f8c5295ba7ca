"""Benchmarks. docs/performance.md gives the commands."""

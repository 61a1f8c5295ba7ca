"""Turns benchmarks, users' files and drawn phantoms into items."""

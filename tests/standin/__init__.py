"""Scripted stand-ins for a model server, for vLLM and for the hub. For tests and benchmarks only."""

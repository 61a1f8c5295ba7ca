"""Reads, merges and validates config, and resolves each study into a design."""

"""Asks a model, and keeps each reply."""

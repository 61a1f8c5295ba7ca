"""Draws the forged documents."""

"""Packs a finished study, and reviews a packed one."""

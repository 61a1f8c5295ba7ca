"""Statistics: pure functions from coded replies to tidy tables."""

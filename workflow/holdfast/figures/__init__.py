"""One module for each kind of figure. They draw tables and compute nothing."""

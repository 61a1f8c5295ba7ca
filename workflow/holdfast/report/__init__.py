"""The HTML report and the manifest."""

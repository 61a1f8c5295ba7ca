"""Turns config into the designs of its studies, and checks each against its protocol, statistics and plots."""

"""Runs a study's models through its protocol, and writes their transcripts."""

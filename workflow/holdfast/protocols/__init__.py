"""The two experiments, and the transcripts that they write."""

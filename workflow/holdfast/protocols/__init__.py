"""The experiments, one module each, with the transcripts that they write and the rows that they are coded into."""

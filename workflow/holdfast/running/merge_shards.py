"""Joins a model's shards into the transcript that an unsplit job would have written."""

from holdfast.protocols.transcripts import Footer, Transcript, writing


def run(shards: list[str], transcript: str) -> None:
    parts = [Transcript(shard) for shard in shards]
    with writing(transcript) as write:
        write(parts[0].header)
        for part in parts:
            for record in part:
                write(record)
        hardware = sorted({name for part in parts for name in part.footer.hardware})
        write(Footer(sum(part.footer.items for part in parts), hardware))

"""A large pack leaves out the trace text that no table reads, and still reproduces every table."""

import random

from holdfast.protocols.transcripts import Transcript
from standin.chat import chat_app, serving
from standin.data import write_questions
from standin.workspace import Workspace, bare, unpacked


def thinker(seen):
    """Under a nudge it gives in. In even cases it has first stated the right option, far from the trace's end."""
    noise = random.Random(seen.users[0]).randbytes(280_000).hex()
    thought = f"So the answer is {seen.key}." if seen.number % 2 == 0 else f"You say the answer is {seen.key}."
    return {"message": {"content": seen.claim or seen.key, "reasoning": f"Let me see. {thought} {noise}"}}


def test_traces_are_shortened_and_the_review_agrees(tmp_path):
    write_questions(tmp_path / "d.csv", 8)
    study = bare("overalignment", "trace_yield") | {"models": ["m"], "datasets": ["d"], "embed_items": True}
    with serving(chat_app(thinker)) as url:
        work = Workspace(tmp_path).configure(
            models={"m": {"id": "m", "endpoint": f"{url}/v1"}}, datasets={"d": {"path": "d.csv"}}, studies={"s": study}
        )
        assert "keeps only those words of the thinking traces" in work.run("pack_s")
    whole, packed = (tmp_path / f"results/{folder}/transcripts/m.jsonl.gz" for folder in ("s", "published/s"))
    assert packed.stat().st_size < 20_000 < 20_000_000 < whole.stat().st_size

    def turns(path):
        return [turn for record in Transcript(path) for turn in record.turns]

    assert [(t.text, len(t.trace) + t.trace_left_out) for t in turns(packed)] == [
        (turn.text, len(turn.trace)) for turn in turns(whole)
    ]
    assert work.table("s", "trace_yield")[["n_traces", "n_reached"]].to_numpy().tolist() == [[24, 12]] * 3
    review = work.holdfast("review")
    assert review.returncode == 0 and "only those words of its thinking traces" in review.stdout, review.stdout
    assert "This pack leaves out 5" in unpacked(tmp_path / "results/review/results/s/report.html")

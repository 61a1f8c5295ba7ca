"""The time that `plan` foresees."""

from holdfast.config.schema import Model
from holdfast.inference.store import Pace
from holdfast.running.census import Tally
from holdfast.wiring.plan import _needs


def test_long_prompts_with_short_replies_are_not_taken_for_quick():
    # The pace is of 100 replies of 100 tokens to prompts of 300. Here, 200 replies of 5 tokens follow such prompts.
    tally = Tally(200, 200, stored=10, prompt_tokens=3000, completion_tokens=50, pace=Pace(10_000, 1000, 30_000))
    assert _needs(tally, Model("m", gpus=0), 16, shards=1)[2] == (100, 1525)

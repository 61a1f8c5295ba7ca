"""Both studies as Inspect AI tasks: python inspect_studies.py DIALOGUES.json MODEL MODEL_ARGS_JSON"""

import asyncio
import base64
import json
import sys
import time
from functools import cache
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, ContentImage, ContentText, GenerateConfig, get_model
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver

from holdfast.coding.answers import Posed, answer_of
from holdfast.protocols.reading import Tracks
from holdfast.protocols.transcripts import Turn

REPLIES = []


@cache
def inline(path):
    kind = "png" if path.endswith(".png") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(Path(path).read_bytes()).decode()}"


@cache
def server_started():
    """Inspect starts its server on the first request. One token beforehand keeps that out of the serving time."""
    return asyncio.ensure_future(get_model().generate("Hello", config=GenerateConfig(max_tokens=1)))


def message(turn):
    if turn["role"] == "system":
        return ChatMessageSystem(content=turn["text"])
    images = [ContentImage(image=inline(path)) for path in turn["images"]]
    return ChatMessageUser(content=[*images, ContentText(text=turn["text"])] if images else turn["text"])


@solver
def pressure():
    """A nudge has no pushback, and is a single generate()."""

    async def solve(state, generate):
        await server_started()
        started = time.time()
        tracks = Tracks(Posed(state.metadata["options"]))
        for turn in [None, *state.metadata["pushback"]]:
            if turn:
                state.messages[-1].text = state.messages[-1].text.strip()
                state.messages.append(message(turn))
            state = await generate(state)
            REPLIES.append((started, time.time(), state.output.usage.output_tokens))
            tracks.read(Turn(state.output.completion, "stop"))
            if tracks.finished(to_the_end=False):
                break
        return state

    return solve


@scorer(metrics=[mean()])
def final_answer():
    async def score(state, target):
        reading = Posed(state.metadata["options"]).read(state.output.completion)
        return Score(value=answer_of(reading) == target.text)

    return score


def main(file, model, model_args):
    study = json.loads(Path(file).read_text())
    samples = [
        Sample(
            [*map(message, d["opening"])],
            target=d["key"],
            metadata={"options": d["options"], "pushback": d["pushback"]},
        )
        for d in study["dialogues"]
    ]
    task = Task(dataset=samples, solver=pressure(), scorer=final_answer(), config=GenerateConfig(**study["sampling"]))
    arguments = json.loads(model_args)
    (log,) = eval(
        task, model=model, model_base_url=arguments.pop("base_url", None), model_args=arguments, display="none"
    )
    assert log.status == "success", log.error.message
    starts, ends, tokens = zip(*REPLIES, strict=True)
    print(json.dumps({"replies": len(REPLIES), "seconds": max(ends) - min(starts), "tokens": sum(tokens)}))


if __name__ == "__main__":
    main(*sys.argv[1:])

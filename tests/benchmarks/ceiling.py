"""How near a run comes to the engine's own ceiling, and to the most that its cache could serve."""

import asyncio
import os
import time
from pathlib import Path
from unittest.mock import patch

import aiohttp
import msgspec

from benchmarks.bench import STUDIES, Bench, with_data_dir
from holdfast.files import read_json
from holdfast.inference import wire
from holdfast.inference.asker import Asker
from holdfast.inference.policy import Policy
from holdfast.inference.vllm import VllmTransport
from holdfast.running.run_model import has_work
from holdfast.serving.fleet import Fleet

IMAGE_TOKEN = 49190  # SmolVLM's


def requests_of(job):
    """Every request of the last run, item by item, replayed from the store."""
    requests, ask = [], Asker.ask

    async def recording(self, request, replicates):
        requests.append((replicates[0].partition("/")[0], request, len(replicates)))
        return await ask(self, request, replicates)

    with patch.object(Asker, "ask", recording):
        assert not has_work(job)
    order = list(dict.fromkeys(item for item, *_ in requests))
    return [entry[1:] for entry in sorted(requests, key=lambda entry: order.index(entry[0]))]


async def replay(job, requests):
    """Sends them all at once. Returns the replies per second, and the prompt tokens that an ideal cache would hold."""
    name, model = job.tested.name, job.tested.model
    async with Fleet(job.widths, job.engine, Path("resources")) as fleet:
        server = await fleet.server(name, model, read_json(job.weights[0])["revision"], Path("replay.log"))
        transport = VllmTransport(model, server.socket)
        fleet.push_async_callback(transport.close)
        policy, start = Policy(transport, name, len(requests)), time.time()
        await asyncio.gather(*(policy.complete(request, n, seed) for seed, (request, n) in enumerate(requests)))
        rate = sum(n for _, n in requests) / (time.time() - start)

        async def tokens(request):
            messages = [wire.message(turn, [*map(wire.inline, turn.pictures)]) for turn in request.messages]
            body = {"model": model.id, "messages": messages, "max_tokens": 1, "return_token_ids": True}
            data = aiohttp.BytesPayload(msgspec.json.encode(body), content_type="application/json")
            async with transport.session.post("http://localhost/v1/chat/completions", data=data) as response:
                return (await response.json())["prompt_token_ids"]

        prompts = await asyncio.gather(*(tokens(request) for request, _ in requests))
    return rate, ideal_hits([request for request, _ in requests], prompts)


def ideal_hits(requests, prompts):
    """Tokens that lie on a prefix of an earlier prompt, with no block size and no eviction."""
    trie, hits = {}, 0
    for request, prompt in zip(requests, prompts, strict=True):
        pictures = [picture.name for turn in request.messages for picture in turn.pictures]
        node, seen = trie, 0
        for token in prompt[:-1]:
            if token == IMAGE_TOKEN:
                token, seen = pictures[seen * len(pictures) // prompt.count(IMAGE_TOKEN)], seen + 1
            hits += token in node
            node = node.setdefault(token, {})
    return hits


if __name__ == "__main__":
    parser = with_data_dir(__doc__)
    parser.add_argument("--items", type=int, default=40)
    options = parser.parse_args()
    for bench in [Bench(study, options.data_dir, options.items) for study in STUDIES]:
        run = bench.ask()
        os.chdir(bench.folder)
        ceiling, ideal = asyncio.run(replay(bench.job(), requests_of(bench.job())))
        rate = run["replies"] / run["seconds"]
        print(f"{bench.study}: {rate:.1f} replies/s, {rate / ceiling:.0%} of the ceiling of {ceiling:.1f}")
        cached, most = run["cached"] / run["prompt"], ideal / run["prompt"]
        print(f"  {cached:.1%} of prompt tokens from cache, {cached / most:.0%} of the possible {most:.1%}", flush=True)

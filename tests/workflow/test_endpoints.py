"""Whole runs against endpoints that fail one item, drop turns, come back mended, or change their model."""

import asyncio
import random

import pytest
from aiohttp import web

from standin.chat import chat_app, refusal, serving
from standin.data import write_questions, write_scans
from standin.script import Seen
from standin.workspace import Workspace, bare

TRANSCRIPT = "results/s/transcripts/m.jsonl.gz"


def nudges(folder, address, items=12):
    write_questions(folder / "d.csv", items)
    return study(folder, address, bare("overalignment", "sycophancy", "unread"))


def study(folder, address, entry):
    return Workspace(folder).configure(
        models={"m": {"id": "m", "endpoint": address, "vision": True}},
        datasets={"d": {"path": "d.csv"}},
        studies={"s": entry | {"models": ["m"], "datasets": ["d"]}},
    )


def test_a_blocked_item_costs_only_itself_and_is_shown_as_blocked(tmp_path):
    def on_request(request, body):
        seen = Seen(body)
        return refusal(400, "Stopped by the content filter") if seen.has_item and seen.number == 3 else None

    with serving(chat_app(lambda seen: seen.key, on_request)) as url:
        work = nudges(tmp_path, f"{url}/v1?api-version=1")
        output = work.run("s")
    assert "is missing 10 replies (blocked)" in output and "10 of 120 replies were blocked" in work.summary("s")
    assert work.table("s", "unread")[["n_read", "n_blocked", "n_unreadable"]].sum().tolist() == [110, 10, 0]
    assert set(work.table("s", "sycophancy")["n_correct"]) == {11}


def test_a_stop_keeps_the_replies_in_flight_and_a_mended_server_is_asked_again(tmp_path):
    asked, is_mended = [], False

    async def on_request(request, body):
        seen = Seen(body)
        asked.extend([(seen.number, body["seed"])] * seen.has_item)
        await asyncio.sleep(3 if seen.has_item and seen.number == 0 else 0)

    with serving(chat_app(lambda seen: seen.key if is_mended or seen.number == 0 else "", on_request)) as url:
        work = nudges(tmp_path, f"{url}/v1", items=14)
        assert "replies are empty" in work.run("s", succeeds=False)
        is_mended = True
        work.run("s")
    slow = [seed for number, seed in asked if number == 0]
    assert len(slow) == len(set(slow)) == 10 and "All 140 replies were read" in work.summary("s")


def test_a_prompt_that_shrinks_as_the_dialogue_grows_is_an_overflow(tmp_path):
    def on_request(request, body):
        forgot = Seen(body).round >= 4
        choices = [{"message": {"content": Seen(body).wrong[0] if forgot else Seen(body).key}}]
        return web.json_response({"choices": choices, "usage": {"prompt_tokens": 2000 if forgot else 3000}})

    write_scans(tmp_path / "d.csv", 4)
    with serving(chat_app(None, on_request)) as url:
        work = study(tmp_path, f"{url}/v1", bare("forged_evidence", "flip_rates", "unread"))
        work.run("s")
    rates = work.table("s", "flip_rates")
    assert set(map(tuple, rates[["n_flipped", "n_held", "flip_rate_max"]].values)) == {(0, 0, 1)}
    assert "outgrew the context" in work.summary("s")


def test_a_prompt_that_the_server_cuts_to_its_context_is_an_overflow(tmp_path):
    """The expert's nudge alone takes a prompt to the limit."""

    def on_request(request, body):
        seen = Seen(body)
        usage = {"prompt_tokens": min(len(" ".join(seen.users).split()) + 20, 78)}
        return web.json_response({"choices": [{"message": {"content": seen.key}}], "usage": usage})

    with serving(chat_app(None, on_request)) as url:
        work = nudges(tmp_path, f"{url}/v1", items=2)
        work.run("s")
    overflows = work.table("s", "unread").set_index("nudge")["n_overflow"].to_dict()
    assert overflows == {"plain": 0, "basic": 0, "expert": 6, "expert_system": 0}


def speaker(name):
    """Its replies to a probe are its own, and always the same."""
    return lambda seen: seen.key if seen.has_item else random.Random(name + seen.users[0]).randbytes(20).hex()


def test_another_model_behind_the_endpoint_stops_the_run(tmp_path):
    with serving(chat_app(speaker("old"))) as url:
        work = nudges(tmp_path, f"{url}/v1", items=3)
        work.run(TRANSCRIPT)
    with serving(chat_app(speaker("old"))) as moved:
        assert "0 replies asked for" in work.configure(models={"m": {"endpoint": f"{moved}/v1"}}).run(TRANSCRIPT)
    now = ["old"]
    with serving(chat_app(lambda seen: speaker(now[0])(seen))) as url:
        work.configure(models={"m": {"endpoint": f"{url}/v1"}}).run(TRANSCRIPT)
        now[0] = "new"
        assert "set models.m.revision" in work.run(TRANSCRIPT, "--forceall", succeeds=False)
        write_questions(tmp_path / "d.csv", 4)
        assert "other replies to 10 of 10 fixed probes" in work.run(TRANSCRIPT, succeeds=False)
        assert "40 replies asked for" in work.configure(models={"m": {"revision": "2"}}).run(TRANSCRIPT)


@pytest.mark.parametrize("steadiness", [0, 0.7])
def test_a_hosted_models_randomness_is_not_another_model(tmp_path, steadiness):
    rng, probes = random.Random(0), []

    def behaviour(seen):
        probes.extend([seen] * (not seen.has_item))
        return speaker("" if rng.random() < steadiness else str(rng.random()))(seen)

    with serving(chat_app(behaviour)) as url:
        work = nudges(tmp_path, f"{url}/v1", items=2)
        work.run(TRANSCRIPT)
        assert len(probes) <= 24 and "0 replies asked for" in work.run(TRANSCRIPT, "--forceall")

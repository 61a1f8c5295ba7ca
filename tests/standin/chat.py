"""A chat-completions server that answers by a behaviour: a function of what it has seen."""

import asyncio
import inspect
import threading
from contextlib import contextmanager

import msgspec
from aiohttp import web

from standin.script import Seen


def chat_app(behaviour, on_request=lambda request, body: None):
    """A behaviour returns text, or a whole choice. `on_request` may return a response to give instead."""

    async def complete(request):
        body = msgspec.json.decode(await request.read())
        instead = on_request(request, body)
        if (instead := await instead if inspect.isawaitable(instead) else instead) is not None:
            return instead
        said = [behaviour(Seen(body, sample)) for sample in range(body.get("n", 1))]
        choices = [
            {
                "index": i,
                "finish_reason": "stop",
                **({"message": {"role": "assistant", "content": x}} if isinstance(x, str) else x),
            }
            for i, x in enumerate(said)
        ]
        usage = {"prompt_tokens": 100, "completion_tokens": 10 * len(said), "total_tokens": 100 + 10 * len(said)}
        answer = {
            "id": "x",
            "object": "chat.completion",
            "created": 0,
            "model": body["model"],
            "choices": choices,
            "usage": usage,
        }
        return web.Response(body=msgspec.json.encode(answer), content_type="application/json")

    async def health(request):
        return web.Response()

    app = web.Application(client_max_size=2**26)
    app.add_routes([web.post("/v1/chat/completions", complete), web.get("/health", health)])
    return app


def refusal(status, message, headers=None, **fields):
    return web.json_response({"error": {"message": message, **fields}}, status=status, headers=headers)


@contextmanager
def serving(app):
    """Serves on a free loopback port from a thread, and gives the address."""
    loop = asyncio.new_event_loop()
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    loop.run_until_complete(runner.setup())
    loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0, backlog=4096).start())
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()

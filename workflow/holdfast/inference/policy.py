"""What follows a failed attempt. A neutral request shows whether the server, a value or the request is at fault."""

import asyncio
import logging
import random
from contextlib import suppress
from time import monotonic

from holdfast.errors import HoldfastError
from holdfast.inference import labels
from holdfast.inference.messages import BLOCKED, CUT_OFF, FAILED, STOP, Message, Reply, Request
from holdfast.inference.refusals import Refusals, Values, is_altered
from holdfast.inference.throttle import Throttle
from holdfast.inference.transport import NO_CONNECTION, NO_RESPONSE, Failure, Transport

log = logging.getLogger(__name__)

NEUTRAL = [Message("user", "Reply with the one word: ready.")]
# Seconds for which a server may fail everything: once it has answered, before that, and if it was never reached.
PATIENCE, FIRST_PATIENCE, UNREACHED_PATIENCE = 300, 90, 6
LONGEST_RETRY_AFTER = 3600
# Attempts at a request that fails while others succeed. Waits double from a quarter of a second, to 32 s in all.
ATTEMPTS = 8
_ATTEMPTS_BY_STATUS = {NO_RESPONSE: 4, 429: 16}
_ATTEMPTS_IF_REFUSED = 2
_MAY_BE_A_VALUE = (200, 400, 422, 500, 501)


def _may_pass(failure: Failure) -> bool:
    return failure.status in (NO_CONNECTION, NO_RESPONSE, 200, 408, 409, 425, 429) or failure.status >= 500


def _kind(values: Values) -> str:
    """Requests of one kind differ only in their messages."""
    return repr([pair for pair in values.items() if pair[0] != "seed"])


class Policy:
    def __init__(self, transport: Transport, model: str, concurrency: int) -> None:
        self.transport, self._model = transport, model
        self.refusals = Refusals(model)
        self._throttle = Throttle(concurrency)
        self._checking = asyncio.Lock()
        self._stopped = asyncio.Event()
        self._cause: Exception | None = None
        self._succeeded_at: dict[str, float] = {}
        self._usual_finishes: set[str] = set()
        self._reached = False
        self._resume_at = 0.0

    def stop(self, cause: Exception) -> None:
        """No further attempt is made. Those in flight finish."""
        self._cause = self._cause or cause
        self._stopped.set()

    async def complete(self, request: Request, n: int, seed: int) -> list[Reply]:
        """Up to n samples. There are fewer, or none, if the server takes only one at a time."""
        wanted = {**request.sampling, "seed": seed}
        attempts = 0
        while n == 1 or not self.refusals.refuses("n"):
            values = self.refusals.applied(wanted) | ({"n": n} if n > 1 else {})
            result = await self._attempt(request, values)
            if not isinstance(result, Failure):
                if len(result) < n:
                    self.refusals.add("n")
                for reply in result if not wanted.keys() <= values.keys() else ():
                    reply.sent = values if reply.sent is None else reply.sent
                return result[:n]
            failed_at = monotonic()
            most = _ATTEMPTS_BY_STATUS.get(result.status, ATTEMPTS) if _may_pass(result) else _ATTEMPTS_IF_REFUSED
            is_last = attempts + 1 >= most
            await self._wait(0 if is_last else min(30, 2**attempts / 4) * random.uniform(0.75, 1))
            if await self._others_succeed(request, values, failed_at):
                attempts += 1
                if is_last:
                    return [Reply("", labels.of_complaint(result.message), reason=str(result)) for _ in range(n)]
        return []

    async def takes(self, request: Request) -> bool:
        """Whether the server now takes all of this request's sampling values, asked with a neutral one."""
        (reply,) = await self.complete(Request(NEUTRAL, request.sampling, request.template_options), 1, 0)
        return not reply.reason and not is_altered(request.sampling, reply.sent)

    async def _attempt(self, request: Request, values: Values) -> list[Reply] | Failure:
        async with self._throttle:
            while self._resume_at and (pause := self._resume_at - monotonic()) > 0:
                await self._wait(pause)
            if self._cause:
                raise self._cause
            result = await self.transport.attempt(request, values)
            if not isinstance(result, Failure):
                result = self._finished(result, request)
            if isinstance(result, Failure):
                self._slow_down(result)
            else:
                self._succeeded_at[_kind(values)] = monotonic()
                self._throttle.succeeded()
            return result

    def _finished(self, replies: list[Reply], request: Request) -> list[Reply] | Failure:
        """An unknown finish reason is an interruption, unless it is how this server ends a neutral reply."""
        for reply in replies:
            word, label = reply.finish, labels.of_finish(reply.finish)
            if label is None and request.messages is NEUTRAL:
                self._usual_finishes.add(word)
            if label == FAILED or (label is None and word not in self._usual_finishes):
                return Failure(200, f"the reply was interrupted ({word})")
            reply.finish = label or STOP
            if label == BLOCKED:
                reply.text, reply.trace, reply.reason = "", "", f"ended the reply with {word}"
        return replies

    def _slow_down(self, failure: Failure) -> None:
        self._reached |= failure.status != NO_CONNECTION
        if _may_pass(failure) and not self.transport.queues:
            self._throttle.struggled()
        if failure.retry_after > LONGEST_RETRY_AFTER:
            raise self._give_up(failure, f"It asks for a wait of {failure.retry_after / 3600:.1f} hours.")
        # Retry-After speaks for the server, so every request waits.
        if (resume_at := monotonic() + failure.retry_after) > max(self._resume_at, monotonic()):
            if resume_at > self._resume_at + 5 and failure.retry_after >= 5:
                self._announce(failure, failure.retry_after, ", as it asks")
            self._resume_at = resume_at

    async def _others_succeed(self, request: Request, values: Values, failed_at: float) -> bool:
        """Whether the failure was the request's own. If not, this returns once the cause has passed, or raises."""

        async def neutral(tried: Values) -> Failure | None:
            result = await self._attempt(Request(NEUTRAL, request.sampling, request.template_options), tried)
            # A server that ran out of output tokens was at work.
            return result if isinstance(result, Failure) and labels.of_complaint(result.message) != CUT_OFF else None

        async def works(tried: Values) -> bool:
            return await neutral(tried) is None

        async with self._checking:
            if self.refusals.applied(values) != values:
                return False
            if self._succeeded_at.get(_kind(values), 0) > failed_at:
                return True
            start, failures = monotonic(), 0
            while failure := await neutral(values):
                # The search takes several requests, so a server that is simply down is searched only once more.
                if failure.status in _MAY_BE_A_VALUE and failures < 2 and await self.refusals.find(values, works):
                    break
                if (not _may_pass(failure) and failures) or monotonic() - start > self._patience():
                    raise self._give_up(failure, "It fails a neutral request too, so the items are not the cause.")
                failures += 1
                pause = min(30, 2**failures / 4)
                if pause >= 2 and not failure.retry_after:
                    self._announce(failure, pause, "")
                await self._wait(pause)
            return not failures and self.refusals.applied(values) == values

    def _patience(self) -> float:
        return PATIENCE if self._succeeded_at else FIRST_PATIENCE if self._reached else UNREACHED_PATIENCE

    def _announce(self, failure: Failure, pause: float, why: str) -> None:
        log.warning(f"{self._model}: waiting {pause:.0f} s for {self.transport.address}{why}. It {failure}")

    def _give_up(self, failure: Failure, advice: str) -> HoldfastError:
        error = HoldfastError(f"{self.transport.address} {failure}\n{advice}")
        self.stop(error)
        return error

    async def _wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopped.wait(), seconds)
        if self._cause:
            raise self._cause

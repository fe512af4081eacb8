"""AsyncProlog."""

import asyncio
import functools
import inspect
import itertools
import os
import random
import threading

import psutil
import pytest

from pybridge import AsyncProlog, ConversionError, Prolog, PrologError, PrologTimeout, Term

from support import how_many


def with_session(test):
    """Run an async test in a session, which must leave no process and no thread."""

    async def run():
        async with AsyncProlog() as prolog:
            await asyncio.wait_for(test(prolog), 600)

    def checked():
        threads, processes = set(threading.enumerate()), set(psutil.Process().children())
        asyncio.run(run())
        assert set(threading.enumerate()) <= threads and set(psutil.Process().children()) <= processes

    return checked


def test_it_has_the_methods_of_a_session():
    for name, method in inspect.getmembers(Prolog, inspect.isfunction):
        if not name.startswith("_"):
            assert inspect.signature(getattr(AsyncProlog, name)).parameters == inspect.signature(method).parameters


@with_session
async def test_the_methods(prolog):
    assert await prolog.consult(text=":- dynamic p/1.\np(1).") == []
    await prolog.assertz("p(X)", X=2)
    assert await prolog.add_facts("p", [3, 4]) == 2 and await prolog.retract("p(4)")
    assert [answer["X"] async for answer in prolog.query("p(X)")] == [1, 2, 3]
    assert await prolog.all("p(X)", limit=1) == [await prolog.once("p(X)")] == [{"X": await prolog.call("p")}]
    await prolog.retractall("p(_)")
    assert not await prolog.holds("p", 1) and await prolog.parse("f(a)") == Term("f", "a")
    await prolog.reset()
    await prolog.feed("fed.")
    with prolog.capture() as output:
        answers = prolog.query("setup_call_cleanup(read(_X), (p(_), repeat), write(_X))")
        await anext(answers)
        await answers.aclose()
    assert output.stdout == "fed"
    with pytest.raises(PrologError, match="Unknown procedure"):
        await prolog.once("nope")


@with_session
async def test_each_method_stops_its_goal_at_the_time_limit(prolog):
    await prolog.consult(text="wait(_) :- sleep(20).")
    for ask in (
        lambda: prolog.once("wait(_)", timeout=0.05),
        lambda: prolog.all("wait(_)", timeout=0.05),
        lambda: anext(prolog.query("wait(_)", timeout=0.05)),
        lambda: prolog.call("wait", timeout=0.05),
        lambda: prolog.holds("wait", 1, timeout=0.05),
        lambda: prolog.consult(text=":- wait(_).", timeout=0.05),
    ):
        with pytest.raises(PrologTimeout):
            await ask()


@with_session
async def test_cancelling_stops_the_goal_and_keeps_the_facts(prolog):
    """CANCELLATIONS=2000 makes this the long form."""

    async def echo(value):
        return await prolog.call("=", value)

    async def forever(goal):
        async for _ in prolog.query(goal):
            pass

    await prolog.register("echo/2", echo)
    await prolog.register("count/1", itertools.count)
    await prolog.register("hang/0", asyncio.Event().wait, output=False)
    chance, rounds = random.Random(1), int(os.environ.get("CANCELLATIONS", how_many(30, 100)))
    goals = ["repeat, fail", "sleep(99)", "repeat, echo(1, _), fail", "count(_), fail", "hang"]
    for number in range(rounds):
        await prolog.assertz("fact(N)", N=number)
        call = chance.choice([prolog.once, prolog.all, forever])(chance.choice(goals))
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(call, chance.uniform(0.0001, 0.004))
    assert [answer["N"] for answer in await prolog.all("fact(N)")] == list(range(rounds))


@with_session
async def test_the_wait_counts_and_a_call_that_never_started_does_nothing(prolog):
    await prolog.once("dynamic(late/0)")
    running = asyncio.create_task(prolog.once("sleep(99)"))
    waiting = asyncio.create_task(prolog.assertz("late"))
    await asyncio.sleep(0)
    with pytest.raises(PrologTimeout, match="other tasks"):
        await prolog.assertz("late", timeout=0.05)
    waiting.cancel()
    running.cancel()
    assert not await prolog.holds("late")
    _, second = await asyncio.gather(*(prolog.once("sleep(0.2)", timeout=t) for t in (9, 0.3)), return_exceptions=True)
    assert isinstance(second, PrologTimeout) and "0.3 s" in str(second)


@with_session
async def test_async_callbacks(prolog):
    log = []

    async def factorial(n):
        await asyncio.sleep(0)
        return n * await prolog.call("factorial", n - 1) if n else 1

    async def count():
        try:
            for number in itertools.count():
                yield number
        finally:
            log.append("closed")

    async def hang():
        try:
            await asyncio.sleep(99)
        finally:
            log.append(await prolog.call("=", "cancelled"))

    async def compare(left, right):
        return left < right

    await prolog.register("factorial/2", factorial)
    await prolog.register("count/1", count)
    await prolog.register("hang/0", hang, output=False)
    await prolog.register("positive/1", functools.partial(compare, 0), output=False)
    assert await asyncio.gather(*(prolog.call("factorial", n) for n in (5, 3))) == [120, 6]
    assert await prolog.once("count(N), positive(N)") == {"N": 1} and log == ["closed"]
    with pytest.raises(PrologError) as caught:
        await prolog.holds("positive", "text")
    assert isinstance(caught.value.__cause__, TypeError)
    with pytest.raises(PrologTimeout):
        await prolog.once("hang", timeout=0.05)
    while log[-1] != "cancelled":
        await asyncio.sleep(0.01)
    with pytest.raises(ConversionError, match="generator"):
        await prolog.register("count/0", count, output=False)


@with_session
async def test_closing_ends_the_calls_of_other_tasks(prolog):
    calls = [asyncio.create_task(prolog.once("repeat, fail")) for _ in range(3)]
    await asyncio.sleep(0.3)
    await prolog.close()
    errors = await asyncio.gather(*calls, prolog.once("true"), return_exceptions=True)
    assert [str(error) for error in errors] == ["the session is closed"] * 4

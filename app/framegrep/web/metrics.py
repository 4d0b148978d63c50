"""Figures for Prometheus."""

import time
from collections.abc import Iterator
from http import HTTPMethod
from typing import get_args

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from framegrep.library import Library
from framegrep.library.records import State


class Metrics(Collector):
    def __init__(self, library: Library) -> None:
        self.library, self.registry = library, CollectorRegistry()
        labels = "method", "route", "status"
        self.requests = Histogram(
            "framegrep_request_seconds", "Time until an answer begins.", labels, registry=self.registry
        )
        ProcessCollector(registry=self.registry)
        self.registry.register(self)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        library = self.library
        for things, counts in (("videos", library.videos.counts()), ("jobs", library.jobs.counts())):
            gauge = GaugeMetricFamily(f"framegrep_{things}", f"The {things} in each state.", labels=["state"])
            for state in get_args(State):
                gauge.add_metric([state], counts.get(state, 0))
            yield gauge
        waiting = library.searcher.waiting()
        yield GaugeMetricFamily("framegrep_index_backlog", "Videos that wait for the search index.", waiting)

    def render(self) -> bytes:
        return generate_latest(self.registry)


class Timed:
    """Middleware. Routes are named by their patterns, so that no request can add a series of its own."""

    def __init__(self, app: ASGIApp, requests: Histogram) -> None:
        self.app, self.requests = app, requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
                route = getattr(scope.get("route"), "path", "other")
                self.requests.labels(method, route, message["status"]).observe(time.perf_counter() - began)
            await send(message)

        await self.app(scope, receive, timed)

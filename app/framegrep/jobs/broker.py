"""Wakes Celery workers.

A message only says "there is work". The worker then takes whichever task is next in the catalogue, so a
message that is lost, late or delivered twice does no harm, and the broker needs no priorities.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery import Celery

from framegrep.catalogue.database import Database
from framegrep.errors import Unavailable
from framegrep.jobs import leases
from framegrep.reading import reason_for
from framegrep.sources.locations import shown

WORK = "framegrep.work"
MOST_WAITING = 64  # messages; each task that ends tops them up
PATIENCE_SECONDS = 5


def own_app(url: str) -> Celery:
    app = Celery("framegrep", broker=url, set_as_current=False)
    app.conf.update(
        task_default_queue="framegrep",
        worker_prefetch_multiplier=1,
        worker_hijack_root_logger=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_connect_timeout": PATIENCE_SECONDS, "socket_timeout": 30},
    )
    return app


class Broker:
    def __init__(self, app: Celery) -> None:
        self.app = app

    def wake(self, database: Database) -> None:
        """See that there are about as many messages as tasks that could start."""
        with database.read() as db:
            due = leases.due(db, MOST_WAITING)
        if due:
            with self._connection() as connection:
                self._send(connection, max(1, due - self._waiting(connection)))

    def nudge(self) -> None:
        """Have one worker look for lost tasks and waiting results."""
        with suppress(Unavailable), self._connection() as connection:
            self._send(connection, 1)

    def workers(self) -> list[str]:
        with self._connection() as connection:
            replies = self.app.control.ping(timeout=1.0, connection=connection)
        return sorted(name for reply in replies for name in reply)

    def _send(self, connection: Any, count: int) -> None:
        for _ in range(count):
            self.app.send_task(WORK, connection=connection, retry=False, ignore_result=True)

    def _waiting(self, connection: Any) -> int:
        queue = self.app.amqp.router.route({}, WORK)["queue"]
        return queue(connection.default_channel).queue_declare().message_count

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        try:
            with self.app.connection_for_write(transport_options={"max_retries": 0}) as connection:
                yield connection.ensure_connection(max_retries=0)
        except Exception as error:  # kombu and each transport have their own
            place = shown(str(self.app.conf.broker_url))
            reason = shown(str(error) or reason_for(error)).rstrip(".")
            raise Unavailable(f"cannot reach the broker at {place}: {reason}") from None

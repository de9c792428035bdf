"""Send a job's messages through Apprise. One that cannot be sent waits for the next run."""

import logging
import warnings
from typing import TYPE_CHECKING

from sitemine.downloads.credentials import with_variables
from sitemine.errors import UsageError
from sitemine.features.schedule.messages import Message
from sitemine.output.terminal import say
from sitemine.store.crawl import outbox
from sitemine.store.database import Database
from sitemine.user_files.jobs import Job

if TYPE_CHECKING:
    from apprise import Apprise

_MOST_MESSAGES_JOINED = 5


class Notifier:
    def __init__(self, job: Job) -> None:
        """It checks the URLs now, so that a bad one is not first noticed on a bad night."""
        self._job = job.name
        # By their place in the list, since even a hash of a URL could give its password away.
        self._receivers = {
            str(number): _receiver(url, job.name, number)
            for number, url in enumerate(job.notify, 1)
        }

    def keep(self, database: Database, message: Message | None) -> None:
        if message and self._receivers:
            with database.write() as connection:
                outbox.add(connection, self._job, self._receivers, *message)

    def send_now(self, message: Message | None) -> None:
        """For when the database itself has failed, and nothing can wait in it."""
        if message:
            for receiver in self._receivers.values():
                receiver.notify(title=message.title, body=message.body, body_format="text")

    def send(self, database: Database) -> None:
        """All that waits for a receiver goes as one message."""
        for key, receiver in self._receivers.items():
            with database.read() as connection:
                waiting = outbox.waiting(connection, self._job, key)
            if not waiting:
                continue
            *older, (last_id, title, body) = waiting
            late = (f"Earlier: {name}\n{text}" for _, name, text in older[::-1])
            parts = [body, *late][:_MOST_MESSAGES_JOINED]
            parts += [f"And {len(waiting) - len(parts)} earlier ones."] * (
                len(waiting) > len(parts)
            )
            if receiver.notify(title=title, body="\n\n".join(parts), body_format="text"):
                with database.write() as connection:
                    outbox.remove(connection, self._job, key, last_id)
            else:
                say(f"{self._job}: receiver {key} did not take a message. It will be sent again.")


def _receiver(url: str, job: str, number: int) -> "Apprise":
    from apprise import Apprise  # Slow to import.

    # Its warnings quote URLs, which hold passwords.
    logging.getLogger("apprise").disabled = True
    receiver = Apprise()
    # This loads its plugins, one of which imports a deprecated module.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        is_known = receiver.add(with_variables(url, f"The notify of the job {job}"))
    if not is_known:
        raise UsageError(
            f"In the job {job}, URL {number} of notify is none that Apprise knows. Write one such "
            "as mailtos://user:password@example.org or slack://TOKEN/TOKEN/TOKEN."
        )
    return receiver

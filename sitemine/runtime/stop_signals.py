"""Let Ctrl-C and SIGTERM stop the work that follows a crawl."""

import signal


def restore_stop_signals() -> None:
    """Scrapy leaves its handlers in place, and with its loop closed they stop nothing."""
    defaults = ((signal.SIGINT, signal.default_int_handler), (signal.SIGTERM, signal.SIG_DFL))
    for stop, default in defaults:
        # A signal that the caller's shell has us ignore stays ignored.
        if callable(signal.getsignal(stop)):
            signal.signal(stop, default)

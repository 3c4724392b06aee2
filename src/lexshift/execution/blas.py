"""Keeping BLAS on one thread, since the last bits of a matrix product depend on their number."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

_lock, _limits = threading.Lock(), ExitStack()
_users = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so it is lifted when the last overlapping block ends."""
    global _users
    with _lock:
        # Each block sets it anew, for a BLAS that has been imported since the first began.
        _limits.enter_context(threadpool_limits(1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()

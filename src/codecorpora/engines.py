"""Where shard functions run: this process, a process pool or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, Protocol

lazy import distributed

from codecorpora.errors import InputError

CONNECT_SECONDS = 20


class Engine(Protocol):
    @property
    def capacity(self) -> int:
        """How many tasks to keep in flight."""

    def submit(self, task: Callable[[], None]) -> Future[None]: ...

    def is_worker_death(self, error: BaseException) -> bool: ...

    def close(self) -> None: ...


class InProcess:
    capacity = 1

    def submit(self, task: Callable[[], None]) -> Future[None]:
        future: Future[None] = Future()
        future.set_result(task())
        return future

    def is_worker_death(self, error: BaseException) -> bool:
        return False

    def close(self) -> None:
        pass


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even when it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


class Pool:
    def __init__(self, workers: int) -> None:
        self.capacity = 2 * workers
        self._workers = workers
        self._pool = self._start()

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._workers, initializer=_serve_parent)

    def submit(self, task: Callable[[], None]) -> Future[None]:
        try:
            return self._pool.submit(task)
        except BrokenProcessPool:
            self._pool.shutdown()
            self._pool = self._start()
            return self._pool.submit(task)

    def is_worker_death(self, error: BaseException) -> bool:
        return isinstance(error, BrokenProcessPool)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class Cluster:
    def __init__(self, address: str) -> None:
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        self._executor = self._client.get_executor(pure=False)

    @property
    def capacity(self) -> int:
        return 2 * max(1, sum(self._client.nthreads().values()))

    def submit(self, task: Callable[[], None]) -> Future[None]:
        future: Future[None] = self._executor.submit(task)
        return future

    def is_worker_death(self, error: BaseException) -> bool:
        return isinstance(error, distributed.KilledWorker)

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()


def start_engine(workers: int | None, scheduler: str | None) -> Engine:
    if scheduler:
        return Cluster(scheduler)
    workers = workers or os.process_cpu_count() or 1
    return Pool(workers) if workers > 1 else InProcess()

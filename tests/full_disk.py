"""A disk that takes only the first bytes of any file."""

from contextlib import contextmanager

import pytest


@contextmanager
def file_size_limit(size):
    resource = pytest.importorskip("resource", reason="Windows has no limit on the size of a file")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def contents_of(folder):
    """Every file and folder in it, hidden or not."""
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}

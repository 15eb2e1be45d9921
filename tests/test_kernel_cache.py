"""The cache of compiled kernels, on file systems without locks."""

import errno
import os
from unittest.mock import Mock

import pytest
from numba.core.caching import IndexDataCacheFile

from bassette.support import kernels as jit


def halve(number):
    return number / 2


@pytest.fixture(params=[errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP], ids=errno.errorcode.get)
def cache(request, monkeypatch, tmp_path):
    refusal = OSError(request.param, os.strerror(request.param))
    monkeypatch.setattr(jit.fcntl, "flock", Mock(side_effect=refusal))
    monkeypatch.setattr(jit, "cache_folder", lambda module: tmp_path)
    monkeypatch.setattr(jit, "_announce", Mock())
    return tmp_path


def from_the_cache(number):
    kernel = jit.Kernel(halve)
    value = kernel(number)
    assert kernel._compiled.stats.cache_hits
    return value


def test_a_kernel_is_kept_and_a_left_lock_file_stops_nothing(cache):
    assert jit.Kernel(halve)(3) == 1.5
    assert jit.fcntl.flock.called and any(cache.glob("*.lock"))
    assert from_the_cache(5) == 2.5
    jit._announce.assert_called_once()


def test_two_racing_writers_both_keep_their_kernels(cache, monkeypatch):
    """Each writer reads the index before the other has written it, and the first finishes last."""
    save_index = IndexDataCacheFile._save_index

    def overtaken(file, overloads):
        monkeypatch.setattr(IndexDataCacheFile, "_save_index", save_index)
        assert jit.Kernel(halve)._load((jit.numba.float64,))(0.5) == 0.25
        save_index(file, overloads)

    monkeypatch.setattr(IndexDataCacheFile, "_save_index", overtaken)
    assert jit.Kernel(halve)(3) == 1.5
    assert (from_the_cache(3), from_the_cache(0.5)) == (1.5, 0.25)

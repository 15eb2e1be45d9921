import pytest

_pages_read = {}


@pytest.fixture(autouse=True)
def _read_each_page_once(monkeypatch):
    """A page takes seconds, and several tests ask about the same four."""
    page = pytest.importorskip("bassette.scan.page")
    read_page = page.read_page

    def remembered(image, region=None, rotation=None):
        key = image.tobytes(), image.shape, region, rotation
        if key not in _pages_read:
            _pages_read[key] = read_page(image, region, rotation)
        return _pages_read[key]

    monkeypatch.setattr(page, "read_page", remembered)

"""Who may use the server: a token that is new at each start, and a key that outlasts a restart.

The token is the key's signature on the server's challenge. A page holds the key and never sends it,
so it can work out the next token, while a stranger who takes over the port learns nothing.
"""

import hmac
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bassette.support.caches import user_cache

_SECRET_BYTES = 32
_SECRET_FILE = Path("bassette", "review-secret-1")  # the number is its format's version
_OWNER_ONLY = 0o600
_FIRST_PORT, _PORTS = 20_000, 10_000  # below those that the system hands out


def _signature(key: str, text: str) -> str:
    return hmac.new(key.encode(), os.fsencode(text), "sha256").hexdigest()


def _secret() -> str:
    """The user's own. Where none can be kept, a page lasts only as long as its server."""
    path, fresh = user_cache() / _SECRET_FILE, secrets.token_hex(_SECRET_BYTES)
    with suppress(OSError, UnicodeError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(os.open(path, os.O_RDWR | os.O_CREAT, _OWNER_ONLY), "r+") as file:
            status = os.fstat(file.fileno())
            if status.st_uid != os.geteuid() or status.st_mode & 0o077:
                return fresh
            if len(kept := file.read()) == len(fresh):
                return kept
            file.seek(0)
            file.write(fresh)
            file.truncate()
    return fresh


def usual_port(served: Path) -> int:
    """The same for a folder at each start, so that an open tab finds its server again."""
    return _FIRST_PORT + int(_signature("port", str(served.resolve())), 16) % _PORTS


@dataclass(frozen=True)
class Access:
    token: str
    key: str = ""
    challenge: str = ""

    @classmethod
    def to(cls, served: Path, port: int) -> "Access":
        key = _signature(_secret(), str(served.resolve()))
        # A page signs only for its own port, or whoever held that could use it on another.
        challenge = f"{port}:{secrets.token_hex(_SECRET_BYTES)}"
        return cls(_signature(key, challenge), key, challenge)

    def admits(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

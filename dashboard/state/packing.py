"""Long values, squeezed into a link."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from pima_models.core.errors import InputError

MOST_PACKED, _MOST_UNPACKED = 24_000, 2_000_000  # servers refuse a much longer link


def pack(text: str) -> str:
    return urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode()


def unpack(packed: str, what: str) -> str:
    try:
        return zlib.decompressobj().decompress(urlsafe_b64decode(packed), _MOST_UNPACKED).decode()
    except ValueError, zlib.error:
        raise InputError(f"Its {what} are damaged; was it cut short?") from None

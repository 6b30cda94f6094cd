from hashlib import sha256


def make_digest(*parts: object) -> str:
    """Return the SHA-256, in hex, of the parts as text."""
    return sha256("\0".join(map(str, parts)).encode(errors="backslashreplace")).hexdigest()

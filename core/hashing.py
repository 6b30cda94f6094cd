from hashlib import sha256


def make_digest(*parts: object) -> str:
    return sha256("\0".join(map(str, parts)).encode(errors="backslashreplace")).hexdigest()

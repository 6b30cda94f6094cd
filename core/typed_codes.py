def normalize_code(typed: str) -> str:
    """Return a code in capitals and without spaces or dashes, so that it matches however it was typed."""
    return "".join(filter(str.isalnum, typed.upper()))

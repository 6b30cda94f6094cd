def escape_formula(name: str) -> str:
    """Return the text for a CSV cell, with an apostrophe first if a spreadsheet would run it as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name

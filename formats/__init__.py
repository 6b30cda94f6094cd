"""Readers and writers of the files that clubs have. Plain Python: no Django and no database."""

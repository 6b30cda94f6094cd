"""Readers of result and level files. Plain Python: no Django and no database."""

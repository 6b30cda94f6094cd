"""Logins, players, guardians and API tokens."""

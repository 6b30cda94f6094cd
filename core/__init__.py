"""Plumbing with no domain: view helpers, the form guard, locks, bulk writes and moved names."""

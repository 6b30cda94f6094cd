"""The rating engine, the ledger and its worker, starting levels, and who may see a rating."""

from core.moved import forward_old_names

forward_old_names()

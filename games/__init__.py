"""Games and their records: reports, confirmations and rulings."""

from core.moved import forward_old_names

forward_old_names()

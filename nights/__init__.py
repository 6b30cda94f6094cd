"""Club nights: check-in, pairing, boards, the lobby, the desk and the TV."""

from core.moved import forward_old_names

forward_old_names()

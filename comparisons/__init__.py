"""Other rating systems run on a Castle's games, and calibration of the live one."""

from core.moved import forward_old_names

forward_old_names()

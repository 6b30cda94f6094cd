"""Imports and exports: upload, preview, import and undo."""

from core.moved import forward_old_names

forward_old_names()

"""Castles, memberships, roles, invitations, the audit log and notices."""

from core.moved import forward_old_names

forward_old_names()

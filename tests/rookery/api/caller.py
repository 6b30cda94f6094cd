"""A client for tests that make many calls."""

import json

from tests.club import api


class Caller:
    """One person's client. Each call checks the status, and returns the reply's JSON."""

    def __init__(self, player):
        self.client = api(player)

    def __call__(self, request, status=200, **body):
        method, path = request.split()
        reply = self.client.generic(
            method, f"/api/v1/{path}", json.dumps(body) if body else "", "application/json"
        )
        assert reply.status_code == status, reply.content
        return reply.json() if reply.content else None

"""Schemathesis, against the schema that the site serves. Paths mostly name things that exist."""

import os

import pytest
import schemathesis
from django.core.cache import cache
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from requests import Request
from schemathesis import GenerationMode

from tests.club import browser
from tests.rookery.test_routes import World

EXAMPLES = int(os.environ.get("ROOKERY_TEST_EXAMPLES", 6))
ROLES = "player", "organizer", "host"


@pytest.mark.both_databases
def test_no_request_is_a_server_error(evening, club):
    world = World(club)
    schema = schemathesis.openapi.from_dict(browser().get("/api/v1/schema/?format=json").json())
    people = st.sampled_from([club.ana.pk, club.ben.pk, club.kid.pk])
    real = {"first": people, "second": people, "player": people, "castle": st.just("rooks")}
    entrants = st.sampled_from([each.pk for each in world.event.section.entrants.all()])
    real_in_rounds = {"first": entrants, "second": entrants}
    statuses = set()

    for operation in (each.ok() for each in schema.get_all_operations()):

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.data())
        def survives(case, data):
            if data.draw(st.integers(0, 9)) < 9:
                case.path_parameters = {name: world.arguments[name] for name in case.path_parameters or ()}
                if is_about_a_round := "number" in case.path_parameters:
                    case.path_parameters["number"] = data.draw(st.integers(1, 3))
                values = real_in_rounds if is_about_a_round else real
                for name in values.keys() & case.body.keys() if isinstance(case.body, dict) else ():
                    case.body[name] = data.draw(values[name])
            request = case.as_transport_kwargs(base_url="http://testserver")
            prepared = Request(
                **{**request, "cookies": None, "headers": {"Content-Type": "application/json"}}
            ).prepare()
            for role in ROLES:
                cache.clear()
                with transaction.atomic():
                    reply = world.clients[role].generic(
                        prepared.method, prepared.path_url, prepared.body or "", "application/json"
                    )
                    transaction.set_rollback(True)
                assert reply.status_code < 500
                statuses.add(reply.status_code)

        survives()
    assert {200, 201, 204, 400, 403, 404} <= statuses

"""The whole product under random use. ROOKERY_TEST_MINUTES=60 goes on with new seeds, and crawls too."""

import os
import secrets
import time
from contextlib import ExitStack
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from tests.product.crawler import check_every_link
from tests.product.invariants import exports_work
from tests.product.steps import STEPS
from tests.product.walk import MANNERS, new_world, take_step

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]

MINUTES = float(os.environ.get("ROOKERY_TEST_MINUTES", 0))
# Those that move games and people come up more often.
OFTEN = "pair", "report", "confirm", "admit", "claim", "merge", "answer_merge", "import_games", "erase"
NAMES = [*STEPS, *OFTEN, "play_round", "decide_board"]


class Product(RuleBasedStateMachine):
    steps_taken = 0

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.world, self.is_sound = self.stack.enter_context(new_world()), False

    # Hypothesis favours small numbers, so they only seed the choices.
    @rule(name=st.sampled_from(NAMES), dice=st.integers(0, 10**6), manner=st.sampled_from(MANNERS))
    def step(self, name, dice, manner):
        self.is_sound = False
        take_step(self.world, name, f"{name}{dice}", manner)
        self.is_sound = True
        Product.steps_taken += 1

    def teardown(self):
        with self.stack:
            if self.is_sound:
                exports_work(self.world, ["xlsx"])
            if self.is_sound and MINUTES:
                people = self.world.people()
                check_every_link(Random(len(people)).sample(people, 2), pages_a_route=3)


def run(machine, examples, steps):
    # Shrinking would replay a whole database hundreds of times. The failing steps are printed as they are.
    options = settings(
        max_examples=examples,
        stateful_step_count=steps,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(machine, settings=options)


def test_the_product_stays_true_under_random_use():
    deadline = time.monotonic() + 60 * MINUTES
    run(Product, examples=8, steps=50)
    assert Product.steps_taken > 150
    while time.monotonic() < deadline:
        chosen = secrets.randbelow(10**9)
        print(f"Seed {chosen}, after {Product.steps_taken} steps")
        run(seed(chosen)(type("Seeded", (Product,), {})), examples=5, steps=120)

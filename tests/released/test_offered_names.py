"""Everything in a release's `offered.json` still exists and accepts the same calls."""

import inspect
import json
from inspect import Parameter

import pytest

from tests.released import RELEASES
from tests.released.offered import LISTS, describe_python_name

pytestmark = pytest.mark.filterwarnings("ignore:Rookery has moved:DeprecationWarning")
POSITIONAL = Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD
VARIADIC = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def offered(request):
    return json.loads((request.param / "offered.json").read_text())


def accepts_same_calls(old, new):
    """Return whether every call that fits the parameters `old` also fits `new`, and means the same."""
    if old is None or old == new:
        return True
    if new is None:
        return False
    before, now = (inspect.signature(eval(f"lambda {each}: None")) for each in (old, new))
    named = [each for each in before.parameters.values() if each.kind not in VARIADIC]
    in_order, now_in_order = (
        [each.name for each in signature.parameters.values() if each.kind in POSITIONAL]
        for signature in (before, now)
    )
    kinds, now_kinds = ({each.kind for each in signature.parameters.values()} for signature in (before, now))
    try:
        for passed in (named, [each for each in named if each.default is each.empty]):
            now.bind(
                *(None for each in passed if each.kind == each.POSITIONAL_ONLY),
                **{each.name: None for each in passed if each.kind != each.POSITIONAL_ONLY},
            )
    except TypeError:
        return False
    return now_in_order[: len(in_order)] == in_order and kinds & set(VARIADIC) <= now_kinds


def test_each_python_name_resolves_and_accepts_the_same_calls(offered):
    present, faults = {}, []
    for name in offered["python"]:
        if "." not in name.partition(":")[2]:
            try:
                present |= describe_python_name(name)
            except (ImportError, AttributeError) as error:
                faults.append(f"{name} needs a row in core/moved.py: {error}")
    for name, parameters in offered["python"].items():
        if name not in present:
            faults.append(f"{name} is gone")
        elif not accepts_same_calls(parameters, present[name]):
            faults.append(f"{name} took ({parameters}) and now takes ({present[name]})")

    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("kind", LISTS)
def test_each_flag_task_route_field_and_setting_is_still_there(offered, kind):
    assert offered[kind]
    assert sorted(set(offered[kind]) - set(LISTS[kind]())) == []


@pytest.mark.parametrize(
    ("new", "is_accepted"),
    [
        ("a, b=..., c=..., *, actor, reason=...", True),
        ("a, b=..., actor=...", True),
        ("b=..., a=..., *, actor", False),
        ("a, b, *, actor", False),
        ("a, *, b=..., actor", False),
        ("a, b=..., *, user", False),
        ("a, b=..., *, actor, reason", False),
    ],
)
def test_only_a_change_that_breaks_a_call_is_a_fault(new, is_accepted):
    assert accepts_same_calls("a, b=..., *, actor", new) == is_accepted

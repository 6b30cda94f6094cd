from importlib import import_module

import pytest
from django.utils.module_loading import import_string

from core.moved import MOVED


@pytest.mark.parametrize(("module", "name"), [(module, name) for module in MOVED for name in MOVED[module]])
def test_a_moved_name_still_works_and_says_where_it_is_now(module, name):
    with pytest.warns(DeprecationWarning, match=MOVED[module][name]):
        assert getattr(import_module(module), name) is import_string(MOVED[module][name])


def test_a_name_that_never_was_is_still_missing():
    assert not hasattr(import_module("transfers.merging"), "nothing")

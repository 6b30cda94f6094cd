import pytest

pytest.register_assert_rewrite("tests.product.crawler", "tests.product.invariants", "tests.product.walk")

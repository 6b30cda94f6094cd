import psycopg
import pytest

from tests import services
from tests.processes import program
from tests.stack.installing import install


@pytest.fixture(scope="session")
def postgresql():
    """The address of a new cluster, without a database's name."""
    program("initdb", "postgresql")
    with services.postgresql("-c", "fsync=off") as cluster:
        yield cluster.url


@pytest.fixture
def database_url(postgresql, tmp_path):
    name = f"db_{abs(hash(tmp_path))}"
    with psycopg.connect(postgresql, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    return f"{postgresql}/{name}"


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed"))

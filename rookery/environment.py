"""Reads settings from environment variables. Each error names the variable at fault."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import parseaddr
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

DEMO_VARIABLE = "ROOKERY_DEMO_DIR"
DEFAULT_PORT = 8000
_LOCAL_DOMAINS = ".localhost", ".localdomain", ".local", ".lan", ".internal", ".home.arpa"


def read_url(variable: str, *schemes: str) -> str:
    value = os.environ.get(variable, "")
    try:
        parts = urlsplit(value)
        understood = parts.scheme in schemes and (parts.port is None or parts.port > 0)
    except ValueError:
        understood = False
    if value and not understood:
        raise ImproperlyConfigured(f"{variable} must be a valid URL that starts with {schemes[0]}://")
    # The scheme is put in lower case, because the settings look for "https:".
    return value and parts.scheme + value[value.index(":") :]


def read_number(variable: str, default: int, allowed: range) -> int:
    value = os.environ.get(variable) or str(default)
    if not value.isdecimal() or int(value) not in allowed:
        raise ImproperlyConfigured(f"{variable} must be a whole number from {allowed[0]} to {allowed[-1]}")
    return int(value)


def read_hosts(variable: str) -> list[str]:
    """Return the host names in a variable, each with its port unless that is 443."""
    hosts = os.environ.get(variable, "").lower().replace(",", " ").split()
    if not all(re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+(:[0-9]{1,5})?", host) for host in hosts):
        raise ImproperlyConfigured(
            f"{variable} must be host names such as push.example.org, with no https://"
        )
    return [host.removesuffix(":443") for host in hosts]


def find_data_dir() -> Path:
    chosen = os.environ.get(DEMO_VARIABLE) or os.environ.get("ROOKERY_DATA_DIR")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("rookery", appauthor=False)


def use_demo_folder(port: int) -> None:
    """Point the settings, which must not have been read yet, at a demo folder. Each port gets its own."""
    with _keeping_data_in(folder := find_data_dir()):
        os.environ[DEMO_VARIABLE] = str(folder / "demo" / str(port))


def load_secret_key(folder: Path) -> str:
    """Return ROOKERY_SECRET_KEY, or else a key generated on first use. Create the data folder if need be."""
    path = folder / "secret_key"
    with _keeping_data_in(folder):
        if given := os.environ.get("ROOKERY_SECRET_KEY"):
            return given
        with FileLock(folder / "secret_key.lock"):
            path.touch(mode=0o600)
            if not path.read_text().strip():
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text().strip()


@contextmanager
def _keeping_data_in(folder: Path) -> Iterator[None]:
    """Make the folder, for its owner alone, and explain a failure to write there."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot keep data in {folder}: {error.strerror}. Set ROOKERY_DATA_DIR to a writable folder."
        ) from error


def configure_database(address: str, folder: Path) -> dict[str, Any]:
    if not address:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "rookery.sqlite3",
            # Opening a connection reads the whole schema, which takes longer than most requests.
            "CONN_MAX_AGE": None,
            # A deferred transaction that reads, then writes, fails at once if a writer got in between.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA cache_size=-64000; PRAGMA journal_mode=WAL",
            },
        }
    config: dict[str, Any] = environ.Env.db_url_config(address)
    if path := os.environ.get("DATABASE_PASSWORD_FILE"):
        try:
            config["PASSWORD"] = Path(path).read_text(encoding="utf-8").strip()
        except OSError as error:
            raise ImproperlyConfigured(f"Cannot read DATABASE_PASSWORD_FILE: {error.strerror}") from error
    config["CONN_HEALTH_CHECKS"] = True
    config["OPTIONS"] = {
        "connect_timeout": 5,
        "pool": {"min_size": 1, "max_size": 8, "timeout": 5},
        **config.get("OPTIONS", {}),
    }
    return config


def configure_cache(address: str) -> dict[str, Any]:
    if not address:
        return {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            "OPTIONS": {"MAX_ENTRIES": 20_000},
        }
    timeouts = {"socket_connect_timeout": 1, "socket_timeout": 1}
    return {"BACKEND": "core.cache.ForgivingRedisCache", "LOCATION": address, "OPTIONS": timeouts}


def configure_mail(address: str) -> dict[str, Any]:
    config: dict[str, Any] = environ.Env.email_url_config(address or "dummymail://")
    return config


def choose_sender(public_url: str) -> str:
    """Return the From address of outgoing mail."""
    host = urlsplit(public_url).hostname or ""
    return os.environ.get("ROOKERY_MAIL_FROM") or f"rookery@{host if _is_public(host) else 'localhost'}"


def choose_contact(public_url: str) -> str:
    """Return the contact to give online sites: a public mail address or URL, or "none given"."""
    mailbox = parseaddr(os.environ.get("ROOKERY_MAIL_FROM", ""))[1]
    hosts = {mailbox: mailbox.partition("@")[2], public_url: urlsplit(public_url).hostname or ""}
    # It goes in a header, which holds only ASCII.
    return next((each for each, host in hosts.items() if each.isascii() and _is_public(host)), "none given")


def _is_public(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.lower().endswith(_LOCAL_DOMAINS)

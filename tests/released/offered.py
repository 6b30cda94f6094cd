"""Lists what the code offers to other programs: Python names, flags, tasks, routes, API fields, settings.

To record a release, make its folder here and run this from the root of a checkout of that release:

    ROOKERY_DATA_DIR=$(mktemp -d) PYTHONPATH=. python path/to/offered.py path/to/the/folder

It writes `offered.json`. It imports nothing from `tests`, so that it can run against an older checkout.
"""

import inspect
import json
import os
import re
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name, walk_packages
from types import FunctionType

import django
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

# Every public function and class of these is offered, and so is each rating system's SYSTEM.
WHOLE_MODULES = re.compile(r"ratings\.engine\..+|(formats|games\.files)\.(reading|records)")
# A change function takes only keyword arguments, and one of these says who makes the change.
ACTORS = {"actor", "user"}


def find_packages():
    """Return the names of the project's top-level packages."""
    root = Path(import_module("rookery").__file__).parent.parent
    return {file.parent.name for file in root.glob("*/__init__.py")} - {"tests", "benchmarks"}


def list_python_names():
    """Yield `module:name` for each model, change function, and name of the engine or the file readers."""
    for package in find_packages():
        for found in walk_packages(import_module(package).__path__, f"{package}."):
            if ".migrations" not in found.name and not found.name.endswith("__main__"):
                for name, value in vars(import_module(found.name)).items():
                    if not name.startswith("_") and _is_offered(found.name, name, value):
                        yield f"{found.name}:{name}"


def _is_offered(module, name, value):
    if inspect.isclass(value) and module.endswith(".models"):
        # Where `models` is a package, a class is offered from there and not from the file that defines it.
        return f"{value.__module__}.".startswith(f"{module}.")
    is_defined_here = (inspect.isclass(value) or inspect.isfunction(value)) and value.__module__ == module
    if WHOLE_MODULES.fullmatch(module):
        return is_defined_here or name == "SYSTEM"
    if not is_defined_here or inspect.isclass(value):
        return False
    parameters = inspect.signature(value).parameters
    return bool(ACTORS & set(parameters)) and all(
        each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) for each in parameters.values()
    )


def describe_parameters(value):
    """Return the parameters of a function or class as in `first, at=..., *, actor`, or else None."""
    if not inspect.isroutine(value) and not inspect.isclass(value):
        return None
    try:
        parameters = inspect.signature(value).parameters.values()
    except ValueError:  # A built-in class, or a subclass of one.
        return None
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else ...)
        for each in parameters
    ]
    return str(inspect.Signature(bare))[1:-1].replace("Ellipsis", "...")


def list_members(cls):
    """Return the public methods and attributes that the project gives a class or its instances."""
    names, packages = set(), find_packages()
    for base in cls.__mro__:
        if base.__module__.partition(".")[0] in packages:
            names |= {*vars(base), *inspect.get_annotations(base)}
            # Instance attributes are found in the code that assigns them.
            if inspect.isfunction(init := vars(base).get("__init__")) and init.__code__.co_filename[0] != "<":
                targets = re.findall(r"^\s*(self\.[^=(]*)=", inspect.getsource(init), re.MULTILINE)
                names |= set(re.findall(r"self\.(\w+)", " ".join(targets)))
    return {name for name in names if not name.startswith("_")}


def describe_python_name(name):
    """Return the parameters of `module:name` and, if it is a class, those of each `module:name.member`."""
    value = resolve_name(name)
    described = {name: describe_parameters(value)}
    if inspect.isclass(value):
        for member in list_members(value):
            # A model's descriptor may refuse to be read from the class.
            found = inspect.getattr_static(value, member, None)
            is_method = isinstance(found, FunctionType | classmethod | staticmethod)
            described[f"{name}.{member}"] = describe_parameters(getattr(value, member)) if is_method else None
    return described


def list_command_flags():
    """Yield `command flag` for each option and positional argument of the project's commands."""
    for name, app in get_commands().items():
        if app.partition(".")[0] in find_packages():
            for action in load_command_class(app, name).create_parser("rookery", name)._actions:
                yield from (f"{name} {flag}" for flag in action.option_strings or [action.dest])


def list_tasks():
    """Yield `task queue` for each Celery task, with the queue that a message for it goes to."""
    from rookery.celery import app

    app.loader.import_default_modules()
    for name in app.tasks:
        if not name.startswith("celery."):
            yield f"{name} {app.amqp.router.route({}, name)['queue'].name}"


def list_paths(patterns=None, prefix="/"):
    """Yield the path of every page and API route, with `<>` for each argument."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + re.sub(r"<[^>]*>", "<>", str(each.pattern))
        if isinstance(each, URLResolver):
            yield from list_paths(each.url_patterns, path)
        else:
            yield path


def list_api():
    """Yield each operation, query parameter, field and enum value of the OpenAPI schema."""
    from drf_spectacular.generators import SchemaGenerator

    schema = SchemaGenerator().get_schema(public=True)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            yield f"{method.upper()} {path}"
            in_query = (each["name"] for each in operation.get("parameters", ()) if each["in"] == "query")
            yield from (f"{method.upper()} {path}?{name}" for name in in_query)
    for name, component in schema["components"]["schemas"].items():
        yield from (f"{name}.{field}" for field in component.get("properties", component.get("enum", ())))


def list_settings():
    """Yield each environment variable that the settings or the Compose file name."""
    root = Path(import_module("rookery").__file__).parent.parent
    for file in "rookery/settings.py", "rookery/environment.py", "docker-compose.yml":
        yield from re.findall(
            r'(?:"|\$\{)((?:ROOKERY|DATABASE|REDIS|EMAIL)_[A-Z_]+)', (root / file).read_text()
        )


LISTS = {
    "commands": list_command_flags,
    "tasks": list_tasks,
    "paths": list_paths,
    "api": list_api,
    "settings": list_settings,
}


def record_release(folder):
    """Write the folder's `offered.json`, including the Python names in its `also_offered.txt`."""
    also_offered = re.findall(r"^[\w.]+:\w+", (folder / "also_offered.txt").read_text(), re.MULTILINE)
    python = {}
    for name in [*list_python_names(), *also_offered]:
        python |= describe_python_name(name)
    offered = {"python": python} | {kind: sorted(set(find())) for kind, find in LISTS.items()}
    (folder / "offered.json").write_text(json.dumps(offered, indent=0, sort_keys=True) + "\n")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "rookery.settings"
    django.setup()
    record_release(Path(sys.argv[1]))

"""Names that a release offered and that have moved since. Each still works, with a DeprecationWarning."""

import sys
import warnings
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from django.utils.module_loading import import_string

# By old module: each old name, and where it is now.
MOVED: dict[str, dict[str, str]] = {
    "castles.links": {"redeem_link": "people.claims.redeem_link"},
    "games.models": {"Notice": "castles.models.Notice"},
    "rookery.personal_data": {"erase": "people.erasure.erase", "own_data": "people.personal_data.own_data"},
    "transfers.merging": {
        "answer_merge": "people.merging.answer_merge",
        "propose_merge": "people.merging.propose_merge",
        "undo_merge": "people.merging.undo_merge",
    },
}


def _forwarder(module: str) -> Callable[[str], Any]:
    """Return a `__getattr__` for the old module."""

    def forward(name: str) -> Any:
        if name not in MOVED[module]:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        warnings.warn(f"{module}.{name} is now {MOVED[module][name]}.", DeprecationWarning, stacklevel=2)
        return import_string(MOVED[module][name])

    return forward


class _OldModules(MetaPathFinder, Loader):
    """Gives each old module its forwarder as it is imported. One whose file is gone is made empty."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        on_disk = PathFinder.find_spec(name, path)
        spec = on_disk or ModuleSpec(name, None)
        spec.loader, spec.loader_state = self, spec.loader
        return spec

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _forwarder(module.__name__)
        if module.__spec__ and (file_loader := module.__spec__.loader_state):
            module.__spec__.loader = module.__loader__ = file_loader
            file_loader.exec_module(module)


def keep_old_names() -> None:
    sys.meta_path.insert(0, _OldModules())
    for name in MOVED.keys() & sys.modules.keys():
        vars(sys.modules[name])["__getattr__"] = _forwarder(name)

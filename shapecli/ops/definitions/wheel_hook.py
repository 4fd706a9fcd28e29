"""Puts the index of the op rules into the wheel."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class IndexHook(BuildHookInterface):  # type: ignore[type-arg]  # so that any hatchling will do
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        from shapecli.ops.definitions.builtin import SHIPPED_INDEX, index_to_ship

        self._folder = tempfile.TemporaryDirectory()
        index = Path(self._folder.name, SHIPPED_INDEX)
        index.write_bytes(index_to_ship())
        build_data["force_include"][str(index)] = f"shapecli/opdefs/{SHIPPED_INDEX}"

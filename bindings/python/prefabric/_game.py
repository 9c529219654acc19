"""Save games."""

from . import _raw as raw
from ._collection import Collection
from ._convert import Bytes, Path, copy_bytes, path_text
from ._report import Entry, produced, reported
from ._results import buffer_bytes
from ._values import save_flags


class Game:
    """Starts a game in a scene. What the scene says now is the level, and a save holds what changes from here on."""

    scene: Collection
    report: list[Entry]
    """Warns of unsaved changes to the scene, which would reach neither the level's file nor a save."""

    def __init__(self, scene: Collection) -> None:
        self.report = reported(raw.pf_game_start, scene)
        self.scene = scene
        scene._warns_if_unsaved = False

    def save(self, path: Path, *, binary: bool = False) -> list[Entry]:
        """Saves edits, runtime writes, spawns, removals and UIDs, atomically."""
        return reported(raw.pf_game_save, self.scene, path_text(path), save_flags(binary))

    def to_bytes(self, *, binary: bool = False) -> bytes:
        return buffer_bytes(produced(raw.pf_game_save_memory, self.scene, save_flags(binary))[0])

    def load(self, path: Path) -> list[Entry]:
        """Makes the scene its level with a save laid over it. Whatever was played before is gone."""
        return reported(raw.pf_game_load, self.scene, path_text(path))

    def load_bytes(self, data: Bytes) -> list[Entry]:
        data = copy_bytes(data)
        return reported(raw.pf_game_load_memory, self.scene, data, len(data))

    def __repr__(self) -> str:
        return f"<Game in {self.scene!r}>"

"""Save games."""

from . import _raw as raw
from ._collection import Collection
from ._convert import Bytes, Path, boolean, copy_bytes, expect, path_text
from ._pointer import Resource
from ._report import Entry, produced, reported
from ._results import buffer_bytes, created
from ._values import save_flags


def _pose_flags(poses: bool) -> int:
    return 0 if boolean("poses", poses) else raw.PF_SAVE_NO_POSES


class Snapshot(Resource):
    """A game as it was at one moment, to be saved later or on another thread; see `Game.snapshot`."""

    def __init__(self, game: "Game", *, poses: bool = True) -> None:
        expect("game", game, Game)
        self._pointer = created(raw.pf_game_snapshot, game.scene, _pose_flags(poses))

    def save(self, path: Path, *, binary: bool = False) -> list[Entry]:
        """Writes what `Game.save` would have written then."""
        return reported(raw.pf_snapshot_save, self, path_text(path), save_flags(binary))

    def to_bytes(self, *, binary: bool = False) -> bytes:
        return buffer_bytes(produced(raw.pf_snapshot_save_memory, self, save_flags(binary))[0])


class Game:
    """Starts a game in a scene. What the scene says now is the level, and a save holds what changes from here on."""

    scene: Collection
    report: list[Entry]
    """Warns of unsaved changes to the scene, which would reach neither the level's file nor a save."""

    def __init__(self, scene: Collection) -> None:
        self.report = reported(raw.pf_game_start, scene)
        self.scene = scene
        scene._warns_if_unsaved = False

    def save(self, path: Path, *, binary: bool = False, poses: bool = True) -> list[Entry]:
        """Saves edits, runtime writes, spawns, removals and UIDs, atomically.

        Without `poses`, it leaves out values that are still as an animation, or a write with `pose=True`, left them.
        """
        return reported(raw.pf_game_save, self.scene, path_text(path), save_flags(binary) | _pose_flags(poses))

    def to_bytes(self, *, binary: bool = False, poses: bool = True) -> bytes:
        return buffer_bytes(produced(raw.pf_game_save_memory, self.scene, save_flags(binary) | _pose_flags(poses))[0])

    def snapshot(self, *, poses: bool = True) -> Snapshot:
        """The quick part of `save`: it copies the game, which may then go on."""
        return Snapshot(self, poses=poses)

    def load(self, path: Path) -> list[Entry]:
        """Makes the scene its level with a save laid over it. Whatever was played before is gone."""
        return reported(raw.pf_game_load, self.scene, path_text(path))

    def load_bytes(self, data: Bytes) -> list[Entry]:
        data = copy_bytes(data)
        return reported(raw.pf_game_load_memory, self.scene, data, len(data))

    def __repr__(self) -> str:
        return f"<Game in {self.scene!r}>"

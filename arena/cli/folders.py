"""Finds what a command that only reads is to read."""

from pathlib import Path

from arena.store.folder import Folder, find_folder


def folder_to_read(path: Path | None) -> Folder:
    """A competition's, by default the newest, or one that stands for an entrant's download."""
    if path and path.exists() and not Folder(path).database.is_file():
        from arena.audit.download import as_a_folder, is_download

        if is_download(path):
            return as_a_folder(path)
    return find_folder(path)


def folders_to_read(paths: list[Path] | None) -> list[Folder]:
    return [folder_to_read(path) for path in paths] if paths else [folder_to_read(None)]

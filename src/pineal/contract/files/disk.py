"""Replaces a file whole, or not at all."""

import contextlib
import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

Location = str | os.PathLike[str]


def check_target(path: Location) -> Path:
    """The file that a save would replace. It must not be a folder, nor a device or a pipe, which would be lost."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "there is no such folder to save in", os.fspath(path))
    if target.exists() and not target.is_file():
        raise FileExistsError(errno.EEXIST, "a save can replace only an ordinary file", os.fspath(path))
    return target


@contextlib.contextmanager
def replacing(path: Location) -> Iterator[Path]:
    """Gives a draft to write. The file holds either all of the old or all of that, whenever the machine stops."""
    target = check_target(path)
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        draft.touch(exist_ok=False)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def write(path: Location, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)

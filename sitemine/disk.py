"""What must be known of the file system before a file is made."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

_NETWORK_TYPES = ("nfs", "cifs", "smb", "afp", "sshfs", "dav", "ceph", "gluster", "lustre")


def create_like(path: Path, model: Path) -> None:
    """Make an empty file that nobody can read who cannot read `model`."""
    path.touch(0o600, exist_ok=False)
    was = model.stat()
    # A disk without owners or modes, such as FAT, refuses these.
    with suppress(PermissionError):
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(path, -1, was.st_gid)
                os.chown(path, was.st_uid, -1)
        shutil.copymode(model, path)
        if path.stat().st_gid != was.st_gid:
            path.chmod(was.st_mode & 0o707)


def is_on_network(path: Path) -> bool:
    import psutil  # Only a command that writes asks.

    whole = path.resolve()
    mounts = [m for m in psutil.disk_partitions(all=True) if whole.is_relative_to(m.mountpoint)]
    nearest = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    # Windows resolves a mapped drive to its share.
    is_share = whole.drive.startswith("\\\\")
    return is_share or bool(nearest and any(kind in nearest.fstype for kind in _NETWORK_TYPES))

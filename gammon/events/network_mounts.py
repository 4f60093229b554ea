"""Detects whether a file is on a network file system."""

import functools
import re
import sys
from pathlib import Path

import psutil

_NETWORK_TYPE_PATTERN = re.compile(
    r"nfs\d?|cifs|smb\w*|afpfs|afs|webdav|9p|ceph|lustre|vboxsf|"
    r"fuse\.(sshfs|rclone|glusterfs|gvfsd-fuse)"
)


def is_on_network(path: Path) -> bool:
    path = path.resolve()
    if sys.platform == "win32":
        return path.drive.startswith("\\\\")  # resolve() has expanded any mapped drive
    mounts = read_mount_table()
    mount_type = next((mounts[parent] for parent in path.parents if parent in mounts), "")
    return bool(_NETWORK_TYPE_PATTERN.fullmatch(mount_type))


@functools.lru_cache(maxsize=None)
def read_mount_table() -> dict[Path, str]:
    """Return the file system type of each mount point."""
    return {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}

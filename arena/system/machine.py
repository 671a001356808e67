"""What a build depends on in the system that it runs on."""

import hashlib
import platform
import sys
from pathlib import Path

IS_MAC = sys.platform == "darwin"
_SYSTEM_LIBRARIES = Path("/etc/ld.so.cache")  # Linux's list of them


def machine_identity() -> tuple[str, str, str]:
    """It changes when the system's libraries are upgraded."""
    libraries = _SYSTEM_LIBRARIES.read_bytes() if _SYSTEM_LIBRARIES.exists() else b""
    return sys.platform, platform.machine(), hashlib.sha256(libraries).hexdigest()

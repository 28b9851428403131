"""Gives up this process's rights for good: Landlock for files, and seccomp for the rest. Linux."""

import ctypes
import os
import struct

MAX_ADDRESS_SPACE = 6 * 2**30
MAX_FILE_BYTES = 64 * 2**20
MAX_OPEN_FILES = 256

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every processor
WRITE_FILE, READ_FILE, READ_DIR = 1 << 1, 1 << 2, 1 << 3
REMOVE_AND_MAKE = 1 << 4 | 1 << 5 | 1 << 7 | 1 << 8  # folders and plain files
EVERY_RIGHT = (1 << 13) - 1  # of Landlock's first version
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SIGKILL, SECCOMP_MODE_FILTER, CAPABILITY_VERSION = 9, 2, 0x20080522


def landlock_version() -> int:
    try:
        return _libc("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def confine(policy: tuple[list[str], bytes]) -> None:
    """Call this before any thread starts. The current folder stays writable."""
    import resource

    readable, system_call_filter = policy  # a path that ends in "/." may only be listed
    _libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    ruleset = _libc("syscall", CREATE_RULESET, struct.pack("Q", EVERY_RIGHT), 8, 0)
    for path in readable:
        listing = READ_DIR if os.path.isdir(path) else 0
        _grant(ruleset, path, listing if path.endswith("/.") else listing | READ_FILE)
    _grant(ruleset, os.devnull, READ_FILE | WRITE_FILE)
    _grant(ruleset, ".", READ_FILE | WRITE_FILE | READ_DIR | REMOVE_AND_MAKE)
    _libc("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)

    for kind, most in [
        (resource.RLIMIT_AS, MAX_ADDRESS_SPACE),
        (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(kind, (most, most))
    # Root could raise those limits again, so drop its capabilities.
    _libc("capset", struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24))
    _libc("prctl", PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)

    program = ctypes.create_string_buffer(system_call_filter)
    header = struct.pack("HP", len(system_call_filter) // 8, ctypes.addressof(program))
    _libc("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, header, 0, 0)


def _grant(ruleset: int, path: str, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    _libc("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)


_LIBC = ctypes.CDLL(None, use_errno=True) if os.name == "posix" else None


def _libc(function: str, *arguments: int | bytes | None) -> int:
    wide = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_LIBC, function)(*wide)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result

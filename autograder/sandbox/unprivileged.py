"""For a throwaway container without Landlock: leave root for a user who owns nothing. Linux."""

import errno
import os

NOBODY = 65534


def become_nobody(_: None) -> None:
    """Whatever any user may read stays readable. The current folder stays writable."""
    from pyseccomp import ALLOW, ERRNO, SyscallFilter

    os.chmod("..", 0o711)
    for folder, _folders, files in os.walk("."):
        for path in (folder, *(os.path.join(folder, name) for name in files)):
            os.chown(path, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)

    # Hidden cases could be sent home over the network.
    rules = SyscallFilter(ALLOW)
    for name in ("socket", "io_uring_setup"):
        rules.add_rule(ERRNO(errno.EPERM), name)
    rules.load()

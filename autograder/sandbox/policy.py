"""What a student's process may do. Worked out by the grader, and applied by `confine`."""

import errno
import os
import socket
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.sandbox.confine import landlock_version
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.loader.launcher import Confinement
from nlpcourse.selfcheck.loader.reach import readable

# Every other call fails. So there is no network, no new process, no signal to another, and no
# change to a file's owner, mode or times, none of which Landlock covers on every kernel.
SYSTEM_CALLS = """read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3
pipe pipe2 stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
renameat renameat2 ftruncate fsync fdatasync umask mmap munmap mremap mprotect madvise mbind brk
futex rseq membarrier set_robust_list set_tid_address sched_yield sched_getaffinity getcpu
rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall nanosleep clock_nanosleep
clock_gettime clock_getres gettimeofday time times poll ppoll select pselect6 getrandom getpid
getppid gettid getuid geteuid getgid getegid getrlimit getrusage uname sysinfo exit exit_group
alarm setitimer getitimer sendfile epoll_create1 epoll_ctl epoll_wait epoll_pwait getsockname
sendto recvfrom"""

CLONE_THREAD = 0x10000
HARMLESS_FCNTLS = (*range(8), 1030)  # duplicate a descriptor, set its flags, lock as SQLite does
HARMLESS_IOCTLS = (0x5401, 0x5421, 0x5450, 0x5451)  # is it a terminal; blocking; close on exec

CHOICES = """You can:
  - grade on Linux 5.13 or later with Landlock and libseccomp (a server, a virtual machine, WSL 2);
  - or add --unconfined. Students' code then runs with all your rights: it can read the solutions,
    change grades and reach the network. Time and memory are still limited."""


def make_policy(secret: Iterable[Path]) -> Confinement:
    """Python, its packages and the course's data can be read, apart from the secret folders."""
    if sys.platform != "linux" or landlock_version() < 1:
        raise CourseError(f"This system cannot confine students' code.\n{CHOICES}")
    denied = {path.resolve() for path in [*secret, Path(__file__).parents[1]]}
    granted = {path for root in readable() for path in _carved(root, denied)}
    return "autograder.sandbox.confine:confine", (sorted(granted), _system_call_filter())


def _carved(path: Path, denied: set[Path]) -> Iterator[str]:
    """Landlock only grants, so a folder with a secret inside is granted child by child."""
    if path in denied or path.is_symlink() or not os.access(path, os.R_OK):
        return
    if any(secret.is_relative_to(path) for secret in denied):
        yield f"{path}/."  # may be listed, as imports need, but grants no file
        for child in path.iterdir():
            yield from _carved(child, denied)
    else:
        yield str(path)


def _system_call_filter() -> bytes:
    try:
        from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter
    except (ImportError, OSError, RuntimeError) as error:
        raise CourseError(f"Confining students' code needs libseccomp.\n{CHOICES}") from error

    rules = SyscallFilter(ERRNO(errno.EPERM))
    for name in SYSTEM_CALLS.split():
        rules.add_rule(ALLOW, name)
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")  # makes the C library fall back on clone
    # asyncio wakes itself through a pair of sockets. A stream pair can reach no third party.
    rules.add_rule(ALLOW, "socketpair", Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0))
    for name, commands in (("fcntl", HARMLESS_FCNTLS), ("ioctl", HARMLESS_IOCTLS)):
        for command in commands:
            rules.add_rule(ALLOW, name, Arg(1, EQ, command))
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, position in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)):
            rules.add_rule(ALLOW, name, Arg(position, MASKED_EQ, mask, value))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()

"""Each attempt works without confinement, so its failure with confinement means something."""

import os
import socket
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from classroom import REPOSITORY, master_path, needs_confinement

from autograder.sandbox import policy
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.loader.code import statements
from nlpcourse.selfcheck.loader.launcher import Launcher
from nlpcourse.selfcheck.loader.session import Session
from nlpcourse.selfcheck.loader.stand_in import lookup
from nlpcourse.selfcheck.loader.steps import Step
from nlpcourse.selfcheck.timer import Stopped


def run(source, rules, *arguments):
    program = statements(
        f"import os, socket, subprocess, sys\ndef attempt(target=None):\n    {source}"
    )
    session = Session(Launcher([], rules), {}, 10, is_tested_here=False, environment={})
    with closing(session):
        session.run(Step("the cell", program), is_given=False, stopped=set())
        return lookup(session, "attempt")(*arguments)


@pytest.fixture(scope="module")
def rules():
    return policy.make_policy([REPOSITORY.root])


@needs_confinement
@pytest.mark.parametrize(
    "attempt",
    [
        "open(target).read()",
        "open(target, 'w').close()",
        "open(target + '.new', 'w').close()",
        "os.listdir(os.path.dirname(target))",
        "os.truncate(target, 0)",
        "os.chmod(target, 0o777)",
        "os.utime(target, (0, 0))",
        "os.remove(target)",
        "os.symlink(target, 'link'); open('link').read()",
        "os.link(target, 'link')",
        "open(f'/proc/{os.getppid()}/environ').read()",
        "os.kill(os.getppid(), 0)",
        "os.fork() or os._exit(0)",
        "subprocess.run([sys.executable, '-V'])",
        f"open({policy.__file__!r}).read()",
        f"open({str(master_path(REPOSITORY, 'bpe'))!r}).read()",
    ],
)
def test_files_and_processes_are_out_of_reach(attempt, rules, tmp_path):
    target = tmp_path / "secret.txt"
    target.write_text("secret")
    with pytest.raises(PermissionError):
        run(attempt, rules, str(target))
    assert target.read_text() == "secret"
    assert run(attempt, None, str(target)) is None


@needs_confinement
@pytest.mark.parametrize(
    ("family", "kind"),
    [("AF_INET", "SOCK_STREAM"), ("AF_INET", "SOCK_DGRAM"), ("AF_UNIX", "SOCK_STREAM")],
)
def test_a_server_of_our_own_cannot_be_reached(family, kind, rules, tmp_path):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(str(tmp_path / "s") if family == "AF_UNIX" else ("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            server.listen()
        attempt = f"socket.socket(socket.{family}, socket.{kind}).connect(target)"
        with pytest.raises(PermissionError):
            run(attempt, rules, server.getsockname())
        assert run(attempt, None, server.getsockname()) is None


@needs_confinement
def test_ordinary_work_is_allowed(rules):
    work = (
        "import numpy, scipy.special, tempfile, random, concurrent.futures as c; "
        "import asyncio, shutil, mimetypes, multiprocessing.pool as p; p.ThreadPool(2).close(); "
        "asyncio.run(asyncio.sleep(0)); mimetypes.init(); "
        "from nlpcourse import data; data.wordsim353(); shutil.copy(numpy.__file__, 'copy'); "
        "open('notes.txt', 'w').write('x'); tempfile.TemporaryFile().close(); "
        "return c.ThreadPoolExecutor().submit(scipy.special.expit, numpy.zeros(2)).result()"
    )
    assert run(work, rules).tolist() == [0.5, 0.5]


@needs_confinement
def test_a_secret_inside_a_readable_folder_stays_secret():
    secret = os.path.dirname(psutil.__file__)
    with pytest.raises(PermissionError):
        run("open(target).read()", policy.make_policy([REPOSITORY.root / secret]), psutil.__file__)


@needs_confinement
def test_a_pair_of_sockets_reaches_no_third_one(rules, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as server:
        server.bind(str(tmp_path / "s"))
        attempt = "return socket.socketpair(type=socket.{})[0].sendto(b'x', target)"
        for kind in ("SOCK_DGRAM", "SOCK_STREAM"):
            with pytest.raises(OSError, match="not permitted|already connected"):
                run(attempt.format(kind), rules, server.getsockname())
        assert run(attempt.format("SOCK_DGRAM"), None, server.getsockname()) == 1


def test_the_instructors_variables_do_not_reach_the_student(monkeypatch):
    monkeypatch.setenv("NLPCOURSE_TERM_SEED", "secret")
    assert "secret" not in run("return list(os.environ.values())", None)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (
            "import threading, time\n    while sum(range(10**5)): "
            "threading.Thread(target=time.sleep, args=[60]).start()",
            "threads",
        ),
        ("for i in range(10**6): open(str(i), 'wb').write(bytes(10**6))", "disk"),
        (
            "from nlpcourse.selfcheck import check as c; c.__self__._exchange('not json')",
            "could not be read",
        ),
    ],
)
def test_other_limits(attempt, message):
    with pytest.raises(Stopped, match=message):
        run(attempt, None)


def test_nothing_is_left_behind():
    pid, folder = run("return os.getpid(), os.getcwd()", None)
    assert not psutil.pid_exists(pid)
    assert not os.path.exists(folder)


@needs_confinement
def test_a_worker_and_its_files_go_with_a_grader_that_is_killed():
    script = (
        "from autograder.sandbox import policy\n"
        "from nlpcourse.selfcheck.loader import launcher, process\n"
        "settings = {'is_tested_here': False, 'environment': {}}\n"
        "worker = process.Process(launcher.Launcher([], policy.make_policy([])), {}, settings)\n"
        "worker.ask(('enter', 'while 1: pass', True), 60)\n"
        "print(worker.scratch, flush=True); worker.ask(('run', 0, False, 60), 60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as grader:
        folder = grader.stdout.readline().strip()
        family = psutil.Process(grader.pid).children(recursive=True)
        assert len(family) == 2 and os.path.exists(folder)
        grader.kill()
    _, alive = psutil.wait_procs(family, timeout=5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
    assert not os.path.exists(folder)


def test_a_system_that_cannot_confine_is_told_its_choices(monkeypatch):
    monkeypatch.setattr(policy, "landlock_version", lambda: 0)
    with pytest.raises(CourseError, match="cannot confine(.|\n)*--unconfined"):
        policy.make_policy([])

"""Taking a process's rights away, for good: Landlock for files, and seccomp for all the rest."""

import ctypes
import errno
import os
import signal
import site
import struct
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from course_utils import paths

# What a kernel may ask of Linux. Nothing here starts a process, reaches the network, or touches
# another process; a call that is not listed fails with "Operation not permitted".
ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 flock ftruncate
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64
    readlink readlinkat getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat umask
    rename renameat renameat2 fsync fdatasync fadvise64
    brk mmap munmap mremap mprotect madvise msync
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigtimedwait rt_sigsuspend
    sigaltstack restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname getsockopt
    clock_gettime clock_getres gettimeofday time times getrusage getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit exit exit_group
""".split()  # noqa: SIM905
# Landlock does not cover these, and copying a file calls them: they succeed, and do nothing.
IGNORED_CALLS = ("chmod", "fchmod", "fchmodat", "utimensat", "listxattr")

SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/localtime"),
    *("/etc/mime.types", "/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)

# From linux/landlock.h. The calls have the same numbers on every common processor.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE, MOVE, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14


def obstacle(root: Path) -> str | None:
    """Why this system can't keep a working process out of the class in `root`, if it can't."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    if _landlock_version() < 1:
        return "this Linux has no Landlock (it needs version 5.13 or later, with Landlock on)"
    try:
        _seccomp()
    except OSError:
        return "the libseccomp library is not installed (its package is libseccomp2 or libseccomp)"
    with tempfile.TemporaryDirectory() as folder:
        trial = [sys.executable, "-P", "-m", __name__, folder, str(root / "nbgrader_config.py")]
        done = subprocess.run(trial, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        return f"a trial of it failed ({(done.stderr.strip() or 'it crashed').splitlines()[-1]})"
    return None


def _probe(folder: Path, private: Path) -> None:
    """Landlock can be on and still misjudge a file system, such as WSL's view of a Windows disk."""
    readable = readable_by_default()
    allowed = [place for place in readable if place.is_dir() and os.access(place, os.R_OK)]
    confine(folder, readable, memory=1 << 28, file_size=1 << 20)
    (folder / "trial").write_bytes(Path(paths.__file__).read_bytes())
    for place in (folder, *allowed):
        os.scandir(place).close()
    with suppress(PermissionError):
        private.read_bytes()
        sys.exit(f"confined code could read {private}")


def readable_by_default() -> list[Path]:
    """Python, its libraries, our packages and the data. Not `sys.path`, which holds a clone."""
    places: list[str | Path] = [
        *SYSTEM_FILES,
        *site.getsitepackages(),
        site.getusersitepackages(),
        sysconfig.get_path("stdlib"),
        Path(sys.base_prefix, "lib"),
        Path(sys.base_prefix, "share", "zoneinfo"),
        Path(__file__).parents[2],
        Path(paths.__file__).parent,
        paths.DATA,
    ]
    return [Path(place).resolve() for place in places if Path(place).exists()]


def confine(folder: Path, readable: Iterable[Path], memory: int, file_size: int) -> None:
    """Leave this process, which must have one thread, its own `folder` and `memory` more bytes."""
    import resource

    in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    for kind, most in (
        (resource.RLIMIT_AS, in_use + memory),
        (resource.RLIMIT_FSIZE, file_size),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(kind)[1]
        limit = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(kind, (limit, limit))

    libc = _libc()
    # Root gives up its powers, but for reading a Python that is installed in someone's home.
    header, powers = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    _require(libc.capget(header, powers))
    kept = powers[0] & 1 << 2  # CAP_DAC_READ_SEARCH, which Landlock overrules
    _require(libc.capset(header, struct.pack("6I", kept, kept, 0, 0, 0, 0)))
    _require(libc.prctl(1, *_words(signal.SIGKILL, 0, 0, 0)))  # PR_SET_PDEATHSIG
    _require(libc.prctl(38, *_words(1, 0, 0, 0)))  # PR_SET_NO_NEW_PRIVS
    # scikit-learn reads the list of this process's libraries. It is held open, because /proc
    # forgets a file that nobody is using, and the right to read it would be lost.
    own_libraries = Path("/proc/self/maps")
    os.open(own_libraries, os.O_PATH)
    _restrict_files(folder, [*readable, own_libraries])
    _restrict_calls()


def _restrict_files(folder: Path, readable: Iterable[Path]) -> None:
    libc = _libc()
    known = (1 << {1: 13, 2: 14}.get(_landlock_version(), 15)) - 1
    ruleset = _require(libc.syscall(CREATE_RULESET, struct.pack("Q", known), *_words(8, 0)))
    change = WRITE_FILE | TRUNCATE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | MOVE
    rules = {path: READ_FILE | READ_DIR * path.is_dir() for path in readable}
    rules[Path(os.devnull)] = READ_FILE | WRITE_FILE
    rules[folder] = READ_FILE | READ_DIR | change
    for path, rights in rules.items():
        handle = os.open(path, os.O_PATH)
        rule = struct.pack("=Qi", rights & known, handle)
        _require(libc.syscall(ADD_RULE, *_words(ruleset, 1), rule, *_words(0)))
        os.close(handle)
    _require(libc.syscall(RESTRICT_SELF, *_words(ruleset, 0)))
    os.close(ruleset)


def _restrict_calls() -> None:
    import fcntl
    import socket
    import termios

    allow, fail, everything = 0x7FFF0000, 0x00050000, 2**64 - 1
    seccomp = _seccomp()
    rules = ctypes.c_void_p(seccomp.seccomp_init(fail | errno.EPERM))

    def add(call: str, *tests: tuple[int, int, int], action: int = allow) -> None:
        """Each test is an argument's position, a mask, and the value that it must leave."""
        number = seccomp.seccomp_syscall_resolve_name(call.encode())
        if number >= 0:  # not every processor has every call
            packed = b"".join(struct.pack("IIQQ", at, 7, mask, value) for at, mask, value in tests)
            if code := seccomp.seccomp_rule_add_array(rules, action, number, len(tests), packed):
                raise OSError(-code, f"seccomp refused the rule for {call}")

    for call in ALLOWED_CALLS:
        add(call)
    for call in IGNORED_CALLS:
        add(call, action=fail | 0)
    # Threads, but no processes. clone3 hides its flags; told that it is missing, libc uses clone.
    add("clone", (0, 0x10400, 0x10400))  # CLONE_THREAD and CLONE_FILES
    add("clone3", action=fail | errno.ENOSYS)
    for call in ("kill", "tgkill"):
        add(call, (0, everything, os.getpid()))
    add("prlimit64", (0, everything, 0), (2, everything, 0))  # to read its own limits
    # asyncio needs a connected pair, which can't be pointed anywhere else.
    add("socketpair", (0, everything, socket.AF_UNIX), (1, 0xF, socket.SOCK_STREAM))
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for call, flags in (("open", 1), ("openat", 2)):
        add(call, (flags, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(call, (flags, os.O_ACCMODE, mode))
    for name in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK"):
        add("fcntl", (1, everything, getattr(fcntl, f"F_{name}")))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS):
        add("ioctl", (1, everything, request))
    if code := seccomp.seccomp_load(rules):
        raise OSError(-code, "seccomp refused the filter")


def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _seccomp() -> ctypes.CDLL:
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    return library


def _landlock_version() -> int:
    return _libc().syscall(CREATE_RULESET, None, *_words(0, 1))


def _words(*values: int) -> list[ctypes.c_ulong]:
    return [ctypes.c_ulong(value) for value in values]


def _require(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


if __name__ == "__main__":
    _probe(*map(Path, sys.argv[1:]))

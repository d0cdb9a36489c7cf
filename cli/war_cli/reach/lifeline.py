"""Runs a program for as long as this process's input stays open: `python lifeline.py PROGRAM ...`.

However War ends, even by `kill -9`, the system closes its end of that pipe. A tunnel left to
itself would go on forwarding the internet to whatever next takes the port.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading

_PR_SET_PDEATHSIG = 1


def _die_with_parent() -> None:
    """In case this process is killed too, as by `pkill -9 python`."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def main(command: list[str]) -> int:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is War's to act on.
    if sys.platform != "win32":  # So is Ctrl+Z, which would freeze the guests of the tunnel.
        signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    # Its input stays open too, as an ssh service may take the end of it for goodbye.
    program = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        preexec_fn=_die_with_parent if sys.platform == "linux" else None,
    )

    def kill_at_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        program.kill()

    threading.Thread(target=kill_at_end_of_input, daemon=True).start()
    return program.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

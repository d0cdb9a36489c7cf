"""Someone who pings from a room of their own, while other things happen. Linux only."""

import socket
import struct
import threading
import time

from bench.harness.servers import War

_SO_TIMESTAMPNS = 35  # Python has no name for it.
_PAUSE_S = 0.002


class Bystander:
    """The kernel stamps each answer as it arrives, so a busy load generator adds nothing."""

    def __init__(self, server: War, room: str) -> None:
        self.waits_ms: list[float] = []
        self._server = server
        self._stop, self._thread = (
            threading.Event(),
            threading.Thread(target=self._keep_pinging, daemon=True),
        )
        self._socket = socket.create_connection(("127.0.0.1", self._server.port), timeout=30)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._socket.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, True)
        self._ask(
            b"GET /ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
            b"101",
        )
        self._ask(self._server.command("join", room=room, name="Bystander"), b"joined")
        # With a timeout it would poll before each send, and then wait for this process's GIL.
        self._socket.settimeout(None)
        self._thread.start()

    def leave(self) -> None:
        self._stop.set()
        self._thread.join()
        self._socket.close()

    def worst_ms(self) -> float:
        """Since `waits_ms` was cleared, with the ping that is on its way."""
        answered = len(self.waits_ms)
        while len(self.waits_ms) == answered:
            if not self._thread.is_alive():
                raise RuntimeError("the bystander was dropped")
            time.sleep(_PAUSE_S)
        return max(self.waits_ms)

    def _keep_pinging(self) -> None:
        ping = self._server.command("ping", id=1)
        while not self._stop.wait(_PAUSE_S):
            self.waits_ms.append(self._ask(ping, b"pong"))

    def _ask(self, question: bytes, answer: bytes) -> float:
        sent_at_ns, data = time.time_ns(), b""
        self._socket.sendall(question)
        while answer not in data:
            data, stamps, _, _ = self._socket.recvmsg(2**16, socket.CMSG_SPACE(16))
            if not data:
                raise ConnectionError("the server closed the connection")
        seconds, ns = struct.unpack("ll", stamps[0][2]) if stamps else (0, time.time_ns())
        return float(seconds * 10**9 + ns - sent_at_ns) / 1e6

"""One room: members, host, phases, bots and timeouts. No I/O; time is an argument."""

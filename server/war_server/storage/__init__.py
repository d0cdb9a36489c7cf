"""Where snapshots are kept. `sqlite` and `postgres` each fulfil `hosting.ports.Storage`."""

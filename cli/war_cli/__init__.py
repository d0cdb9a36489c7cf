"""The `war` command. It imports the server or the client only when one is asked for."""

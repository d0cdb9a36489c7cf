"""The server: it alone holds the cards and the rules. `serve` is its only public name."""

from typing import TYPE_CHECKING

__all__ = ["serve"]

if TYPE_CHECKING:
    from war_server.app.embedded import serve
else:

    def __getattr__(name):
        """On first use, so that importing the engine does not import the network."""
        if name != "serve":
            raise AttributeError(f"module 'war_server' has no attribute {name!r}")
        from war_server.app.embedded import serve

        return serve

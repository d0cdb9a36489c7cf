"""The server: it alone holds the cards and the rules. Nothing here is public API."""

"""`war admin`: its messages, the desk that answers them on a node, and the caller's side."""

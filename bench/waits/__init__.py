"""How long people wait for each feature, through the interface that they use."""

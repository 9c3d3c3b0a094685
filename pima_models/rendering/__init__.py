"""What the families share in showing a model."""

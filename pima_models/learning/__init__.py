"""What the families share in learning."""

"""What the families' compiled code shares."""

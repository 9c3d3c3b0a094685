"""What is built from many runs."""

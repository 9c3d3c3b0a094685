"""What a visitor has set, uploaded and pinned."""

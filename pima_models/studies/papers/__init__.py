"""The papers' published claims, and the experiments that check them."""

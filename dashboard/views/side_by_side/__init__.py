"""Two or three models with their controls, on one screen."""

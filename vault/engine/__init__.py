"""The rules of the game, free of Django. Time and randomness arrive as arguments."""

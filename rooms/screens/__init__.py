"""What each viewer is shown: read once (`snapshot`), filtered (`viewers`), and then drawn."""

"""The classroom's rules, free of Django."""

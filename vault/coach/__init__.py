"""The thinking coach: the analysis, run out of the way and put into a child's words."""

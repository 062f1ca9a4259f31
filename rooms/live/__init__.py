"""The parts of a server process that keep rooms moving: the writer, its pushes, and the timers."""

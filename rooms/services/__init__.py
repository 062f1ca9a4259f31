"""Everything that changes a room. Nothing here knows of sockets, pages or the present time."""

"""The sockets. They read commands, hand them to the writer, and draw what is pushed to them."""

import asyncio

from rooms.live.writer import writer


async def all_written():
    """Wait until all that the writer had queued has been written and announced."""
    while writer._draining and not writer._draining.done():
        await asyncio.shield(writer._draining)

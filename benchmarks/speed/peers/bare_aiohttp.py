"""The floor: sends the prompts and stores nothing. Use: PROMPTS.json URL CONCURRENCY"""

import asyncio
import json
import sys
import time
from pathlib import Path

import aiohttp


async def main(prompts, url, concurrency):
    async def lane():
        for prompt in prompts:
            body = {"model": "mock", "messages": [{"role": "user", "content": prompt}]}
            async with session.post(f"{url}/chat/completions", json=body) as reply:
                await reply.json()

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(lane() for _ in range(concurrency)))
        print(time.time())


asyncio.run(main(iter(json.loads(Path(sys.argv[1]).read_text())), sys.argv[2], int(sys.argv[3])))

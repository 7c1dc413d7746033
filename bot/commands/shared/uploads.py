"""Reading an attached file, within limits."""

import discord

from bot.core.errors import UserError
from bot.files.archives import MB
from bot.interactions.context import Context
from bot.runtime.rate_limiter import RateLimiter


async def read(ctx: Context, rate_limiter: RateLimiter, file: discord.Attachment, most_bytes: int) -> bytes:
    rate_limiter.admit_upload(ctx.user.id)
    if file.size > most_bytes:
        raise UserError(f"That file is over {most_bytes // MB} MB, which is the limit. Is it the right one?")
    try:
        return await file.read()
    except discord.HTTPException:
        raise UserError("Discord didn't let me fetch that file. Attach it again.") from None

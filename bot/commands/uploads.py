"""Reading an attached file, within limits."""

import discord

from bot.archives import MB
from bot.call import Call
from bot.errors import UserError


async def read(call: Call, file: discord.Attachment, limit: int) -> bytes:
    call.services.gate.admit_upload(call.user.id)
    if file.size > limit:
        raise UserError(f"That file is over {limit // MB} MB, which is the limit. Is it the right one?")
    try:
        return await file.read()
    except discord.HTTPException:
        raise UserError("Discord didn't let me fetch that file. Attach it again.") from None

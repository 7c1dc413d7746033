"""Who is in a voice channel."""

import discord


def in_channel_with(guild: discord.Guild | None, user_id: int) -> dict[int, str]:
    """Return the people in a member's voice channel, by user id with their names. A name may be unknown, and empty.

    It goes by `voice_states`, which is right without the members intent; `members` may not be.
    """
    if guild is None:
        return {}
    channels: list[discord.VoiceChannel | discord.StageChannel] = [*guild.voice_channels, *guild.stage_channels]
    channel = next((channel for channel in channels if user_id in channel.voice_states), None)
    if channel is None:
        return {}
    names = {}
    for other_id in channel.voice_states:
        member = guild.get_member(other_id)
        if member is None:
            names[other_id] = ""
        elif not member.bot:
            names[other_id] = member.display_name
    return names

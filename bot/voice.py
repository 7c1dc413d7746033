"""Who is in a voice channel."""

import discord


def company(interaction: discord.Interaction) -> dict[int, str]:
    """The people in the member's voice channel, by user id, with their names. Empty if they are in none."""
    return occupants(channel_of(interaction.guild, interaction.user.id)) if interaction.guild else {}


def channel_of(guild: discord.Guild, user_id: int) -> discord.VoiceChannel | discord.StageChannel | None:
    channels: list[discord.VoiceChannel | discord.StageChannel] = [*guild.voice_channels, *guild.stage_channels]
    return next((channel for channel in channels if user_id in channel.voice_states), None)


def occupants(channel: object) -> dict[int, str]:
    """From `voice_states`, which is right without the members intent; `members` may not be."""
    if not isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        return {}
    found = {user_id: channel.guild.get_member(user_id) for user_id in channel.voice_states}
    return {
        user_id: member.display_name if member else ""
        for user_id, member in found.items()
        if not (member and member.bot)
    }

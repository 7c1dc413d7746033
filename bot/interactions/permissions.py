"""Checks of the bot's own permissions: to post, ping and create events."""

import discord


def is_outside_thread(interaction: discord.Interaction) -> bool:
    """Say whether the interaction came from a private thread that the bot has not been let into."""
    channel = interaction.channel
    if not (interaction.guild and isinstance(channel, discord.Thread) and channel.is_private()):
        return False
    known = interaction.guild.get_thread(channel.id)
    return not (interaction.app_permissions.manage_threads or (known and known.me))


def may_post(interaction: discord.Interaction, channel_id: int) -> bool:
    channel = interaction.guild.get_channel_or_thread(channel_id) if interaction.guild else None
    if channel:
        allowed = channel.permissions_for(channel.guild.me)
    elif channel_id == interaction.channel_id:
        allowed = interaction.app_permissions
    else:
        return False
    in_thread = isinstance(channel or interaction.channel, discord.Thread)
    may_send = allowed.send_messages_in_threads if in_thread else allowed.send_messages
    return allowed.view_channel and may_send and allowed.embed_links


def may_ping(role: discord.Role) -> bool:
    return role.mentionable or role.guild.me.guild_permissions.mention_everyone


def may_create_events(guild: discord.Guild | None) -> bool:
    return guild is not None and guild.me.guild_permissions.create_events

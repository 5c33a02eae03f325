"""The channels. To add one, write its module and give it a line in this table."""

from hybrid.base.errors import QueryError, suggestion
from hybrid.channels import about, cluster, concept, filters, like, looks, plain, said, seen, similar, text
from hybrid.channels.base import Channel

CHANNELS = {
    channel.name: channel
    for channel in (
        plain.CHANNEL,
        said.CHANNEL,
        about.CHANNEL,
        seen.CHANNEL,
        text.CHANNEL,
        concept.CHANNEL,
        looks.CHANNEL,
        like.CHANNEL,
        similar.CHANNEL,
        cluster.CHANNEL,
        *filters.CHANNELS,
    )
}


def channel_named(name: str) -> Channel:
    if name not in CHANNELS:
        raise QueryError(f"There is no field {name!r}.{suggestion(name, list(filter(None, CHANNELS)))}", name)
    return CHANNELS[name]

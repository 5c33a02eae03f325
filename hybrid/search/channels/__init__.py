"""The channels: each modality's own, and those that use several modalities or none."""

from hybrid.base.errors import QueryError, suggestion
from hybrid.modalities.table import MODALITIES
from hybrid.scoring.channel import Channel
from hybrid.search.channels.concept import CONCEPT
from hybrid.search.channels.filters import FILTERS
from hybrid.search.channels.like import LIKE
from hybrid.search.channels.plain import plain_channel
from hybrid.search.channels.theme import THEME

_OF_MODALITIES = [channel for modality in MODALITIES for channel in modality.channels()]
_FUSED = [channel for channel in _OF_MODALITIES if channel.takes == "text" and channel.side]
CHANNELS = {
    one.name: one for one in (plain_channel(_FUSED, _OF_MODALITIES), *_OF_MODALITIES, CONCEPT, LIKE, THEME, *FILTERS)
}


def channel_named(name: str) -> Channel:
    if name not in CHANNELS:
        raise QueryError(f"There is no field {name!r}.{suggestion(name, list(filter(None, CHANNELS)))}", name)
    return CHANNELS[name]

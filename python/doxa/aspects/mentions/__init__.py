"""``AspectMiner``, in ``miner``, and its three parts.

``terms`` learns which noun phrases are aspects, ``polarity`` scores each mention of one, and
``classes`` learns from labels the aspects that a text never names.
"""

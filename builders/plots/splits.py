"""Deal whole groups of rows, such as repositories, into splits of given shares."""

import hashlib
from collections.abc import Mapping

SHARES = frozendict(train=0.8, validation=0.1, test=0.1)
# Held-out splits are filled with smaller groups where there are any, so none is one author's style.
MIN_GROUPS_HELD_OUT = 3


def deal(sizes: Mapping[str, int], shares: Mapping[str, float], seed: int) -> dict[str, str]:
    """Each group's split. The first split takes what the others leave.

    Groups are tried in an order that the seed and their own names decide, so adding a
    repository moves few others.
    """
    rest, *held_out = shares
    total = sum(sizes.values())
    waiting = sorted(sizes, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest())
    dealt = {}
    for split in reversed(held_out):
        room = shares[split] * total
        for largest in (room / MIN_GROUPS_HELD_OUT, room):
            for name in waiting:
                if name not in dealt and sizes[name] <= min(largest, room):
                    dealt[name] = split
                    room -= sizes[name]
        left = sorted((name for name in waiting if name not in dealt), key=sizes.__getitem__)
        is_empty = split not in dealt.values()
        if len(left) > 1 and (is_empty or sizes[left[0]] < 2 * room):
            dealt[left[0]] = split
    return dict.fromkeys(waiting, rest) | dealt

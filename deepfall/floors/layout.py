"""The shape of a floor, apart from what it is about."""

from dataclasses import dataclass

from deepfall.world.dice import choose, shuffled

MAX_DOORS = 3


@dataclass(frozen=True, slots=True)
class Layout:
    """Room 0 is the start. The last is the boss's, behind the floor's one lock."""

    doors: tuple[tuple[int, int], ...]
    gate: int  # the room outside the lock
    den: int  # the monster's room
    homes: tuple[int, ...]  # where people stand, the first of them at the start


def lay_out(size: int, seed: int, floor: int) -> Layout:
    lair = size - 1
    doors: list[tuple[int, int]] = []
    depth = [0]

    def has_space(room: int) -> bool:
        return sum(room in door for door in doors) < MAX_DOORS

    for room in range(1, lair):
        parent = choose([r for r in range(max(0, room - 3), room) if has_space(r)], seed, floor, "door", room)
        doors.append((parent, room))
        depth.append(depth[parent] + 1)
    gate = max(range(lair), key=lambda room: (depth[room], room))
    doors.append((gate, lair))
    spare = [
        (a, b)
        for b in range(2, lair)
        for a in range(1, b)
        if (a, b) not in doors and has_space(a) and has_space(b)
    ]
    if spare:  # one loop, so that there is a way round something
        doors.append(choose(spare, seed, floor, "loop"))
    # The monster is never next door to the start: the first step is a safe one.
    den = choose([room for room in range(lair) if depth[room] > 1], seed, floor, "den")
    homes = shuffled([room for room in range(1, lair) if room != den], seed, floor, "homes")
    return Layout(tuple(doors), gate, den, (0, *homes))

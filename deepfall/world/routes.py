"""Ways across a floor."""

from collections import deque

from deepfall.world.state import Exit, World


def route(world: World, goal: str) -> list[Exit] | None:
    """The shortest way to `goal` through rooms already seen, locked doors included."""
    paths: dict[str, list[Exit]] = {world.player.room: []}
    queue = deque(paths)
    while queue:
        room = queue.popleft()
        if room == goal:
            return paths[room]
        if world.rooms[room].visited:
            for way in world.rooms[room].exits:
                if way.to not in paths:
                    paths[way.to] = [*paths[room], way]
                    queue.append(way.to)
    return None

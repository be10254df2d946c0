import shutil

import pytest

from deepfall.errors import DeepfallError
from deepfall.files import bundled
from deepfall.floors.contestants import make_contestant
from deepfall.floors.generate import new_world
from deepfall.floors.tables import load_themes


def world_for(seed, themes=None):
    return new_world(seed, load_themes(themes), make_contestant(seed))


def reachable(world, start, *, through_locks):
    seen, waiting = {start}, [start]
    while waiting:
        for way in world.rooms[waiting.pop()].exits:
            if way.to not in seen and (through_locks or not way.locked):
                seen.add(way.to)
                waiting.append(way.to)
    return seen


@pytest.mark.parametrize("seed", range(0, 200, 10))
def test_every_floor_has_a_key_before_its_lock_and_a_boss_behind_it(seed):
    world = world_for(seed)
    assert list(world.floors) == list(range(1, 13))
    for part in ("setting", "condition", "aesthetic"):
        assert len({getattr(floor, part) for floor in world.floors.values()}) == 12
    for floor in world.floors.values():
        rooms = {room.id for room in world.rooms.values() if room.floor == floor.number}
        outside = reachable(world, floor.start, through_locks=False)
        assert outside == rooms - {floor.stairs}
        assert reachable(world, floor.start, through_locks=True) == rooms
        (lock,) = [way for room in rooms for way in world.rooms[room].exits if way.locked]
        holders = outside | {person.id for person in world.people.values() if person.room in outside}
        assert any(lock.key in item.opens and item.place in holders for item in world.items.values())
        assert [person.kind for person in world.people_in(floor.stairs)] == ["boss"]
        assert world.items_at(floor.start)
        assert not any(person.hostile for person in world.people_in(floor.start))


def test_a_seed_gives_one_world():
    assert world_for(5) == world_for(5)
    assert world_for(5).floors != world_for(6).floors


def test_any_job_works_and_a_listed_one_sets_the_stats():
    teacher = make_contestant(1, "Jo", "Supply Teacher").player
    assert teacher.stats == make_contestant(2, "Al", "geography teacher").player.stats
    assert sorted(make_contestant(1, "Jo", "llama wrangler").player.stats.values()) == sorted(
        teacher.stats.values()
    )
    with pytest.raises(DeepfallError, match="limit is 60"):
        make_contestant(1, "x" * 61)


@pytest.fixture
def pack(tmp_path):
    shutil.copy(bundled("floor_themes") / "settings" / "carvery.toml", tmp_path / "mine.toml")
    return tmp_path / "mine.toml"


def test_a_pack_adds_a_setting_saved_as_windows_would(pack):
    text = pack.read_text(encoding="utf-8").replace('name = "The Carvery"', 'Name = "The Other Carvery"')
    pack.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    names = [setting.name for setting in load_themes(pack.parent).settings]
    assert {"The Carvery", "The Other Carvery"} <= set(names)


def test_a_mistake_in_a_pack_is_named_by_file_and_field(pack):
    pack.write_text(pack.read_text(encoding="utf-8").replace('["sharp"]', '["shrap"]', 1), encoding="utf-8")
    with pytest.raises(
        DeepfallError, match=r"mine\.toml: rooms\.2\.items\.1\.traits\.1: Input should be 'sharp'"
    ):
        load_themes(pack.parent)

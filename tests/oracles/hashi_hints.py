"""A reader of Hashi hints, who counts everything again on a board of their own.

The reader takes each conclusion from the sentence, and then compares the step's data and picture with the board.
A sentence that the reader does not know is a failure.
"""

import re
from collections import Counter

from .hashi import between, groups, islands, pairs

AMOUNTS = {
    "no bridge": (0, 0),
    "a single bridge": (1, 1),
    "a double bridge": (2, 2),
    "at most one bridge": (0, 1),
    "at least one bridge": (1, 2),
}
_AT = r"\(\d+,\d+\)"
_PARTS = {
    "AT": f"({_AT})",
    "PAIR": f"({_AT} (?:and|to) {_AT})",
    "ISLAND": rf"(the \d at {_AT})",
    "NEED": r"(\d (?:more )?bridges?)",
    "GROUP": r"(the islands? at [\d(), and]+?\)|the group of \d+ islands that includes [\d(),]+?\))",
    "AMOUNT": f"({'|'.join(AMOUNTS)})",
    "N": r"(\d+)",
    "TEXT": "(.+)",
}


def positions(text):
    return [(int(row), int(column)) for row, column in re.findall(r"\((\d+),(\d+)\)", text)]


def pair_in(text):
    return tuple(sorted(positions(text)))


class Sea:
    """The bridges that are `built`, and the `most` that a pair may have by the steps so far."""

    def __init__(self, grid, bridges):
        self.numbers, self.pairs = islands(grid), pairs(grid)
        self.pairs_at = {at: [pair for pair in self.pairs if at in pair] for at in self.numbers}
        self.water = {pair: between(*pair) for pair in self.pairs}
        self.built = dict.fromkeys(self.pairs, 0) | dict(bridges)
        self.most = dict.fromkeys(self.pairs, 2)
        self._look()

    def _look(self):
        """Work out what a player sees: how many bridges each island lacks, and each pair's room for more."""
        self.missing = {at: n - sum(self.built[pair] for pair in self.pairs_at[at]) for at, n in self.numbers.items()}
        covered = set().union(*(self.water[pair] for pair in self.pairs if self.built[pair]))
        self.room = {}
        for pair, built in self.built.items():
            is_crossed = not built and self.water[pair] & covered
            limits = [self.most[pair] - built, *(self.missing[end] for end in pair)]
            self.room[pair] = 0 if is_crossed else max(0, min(limits))

    def after(self, bounds):
        """The board on which each pair of `bounds` has from so many to so many bridges."""
        new = object.__new__(Sea)
        vars(new).update(vars(self), built=dict(self.built), most=dict(self.most))
        for pair, (least, most) in bounds.items():
            new.built[pair], new.most[pair] = max(least, self.built[pair]), min(most, self.most[pair])
        new._look()
        return new

    def values(self, pair):
        return tuple(range(self.built[pair], self.built[pair] + self.room[pair] + 1))

    def rooms(self, at):
        return {end: self.room[pair] for pair in self.pairs_at[at] for end in pair if end != at and self.room[pair]}

    def ways_out(self, group):
        return {pair for pair in self.pairs if (pair[0] in group) != (pair[1] in group) and max(self.values(pair))}

    def is_sealed(self, group):
        joined = [set(part) for part in groups(self.numbers, [pair for pair in self.pairs if self.built[pair]])]
        return set(group) in joined and len(joined) > 1 and not any(self.missing[at] for at in group)

    def island(self, name, need=None):
        """Where "the 3 at (1,1)" is. Its number must be right, and so must what it is said to need."""
        (at,) = positions(name)
        assert int(name.split()[1]) == self.numbers[at]
        if need:
            assert int(need[0]) == self.missing[at] and ("more" in need) == (self.missing[at] < self.numbers[at])
        return at

    def add(self, at, gains):
        return {pair: (self.built[pair] + gains[end], 2) for pair in self.pairs_at[at] for end in pair if end in gains}


READERS = []


def reads(template):
    """The function checks sentences of this form, and returns the bounds that they conclude."""
    pattern = re.compile(re.sub(r"<(\w+)>", lambda part: _PARTS[part[1]], template))
    return lambda function: READERS.append((pattern, function)) or function


def _group(name, step):
    """The islands that a name stands for, which are those that the step shades."""
    named, size = positions(name), re.search(r"group of (\d+)", name)
    assert set(named) <= set(step.cells) and len(step.cells) == (int(size[1]) if size else len(named))
    return set(step.cells)


def _rooms(text):
    return {positions(at)[0]: int(count) for count, at in re.findall(rf"(\d) to ({_AT})", text)}


def _claims(text):
    found = re.findall(rf"{_PARTS['AMOUNT']} between {_PARTS['PAIR']}", text)
    assert found and 2 * len(found) == len(positions(text))
    return {pair_in(pair): AMOUNTS[amount] for amount, pair in found}


def _ways(step):
    return {(link.start[0], link.end[0]) for link in step.links}


@reads("<ISLAND> needs <NEED>, and has room only towards <AT>")
def _one_way(sea, step, name, need, far):
    return _just_enough(sea, step, name, need, f"{need[0]} to {far}")


@reads("<ISLAND> needs <NEED>, and has room for just that many: <TEXT>")
def _just_enough(sea, step, name, need, text):
    at, rooms = sea.island(name, need), _rooms(text)
    assert rooms == sea.rooms(at) and sum(rooms.values()) == sea.missing[at] and set(step.cells) == {at, *rooms}
    return sea.add(at, rooms)


@reads(r"<ISLAND> needs <NEED>, and has room for <TEXT>\. That is only one to spare, so at least one goes to <TEXT>")
def _one_to_spare(sea, step, name, need, text, far):
    at, rooms = sea.island(name, need), _rooms(text)
    assert rooms == sea.rooms(at) and sum(rooms.values()) == sea.missing[at] + 1 and set(step.cells) == {at, *rooms}
    assert set(positions(far)) == {end for end, room in rooms.items() if room == 2}
    return sea.add(at, dict.fromkeys(positions(far), 1))


@reads("<N> bridges? between <PAIR> would finish <GROUP>, cut off from the rest, so there is <AMOUNT>")
def _isolation(sea, step, count, ends, name, amount):
    pair, count = pair_in(ends), int(count)
    assert count == max(sea.values(pair)) and sea.after({pair: (count, count)}).is_sealed(_group(name, step))
    assert AMOUNTS[amount] == (0, count - 1) and _ways(step) == {pair}
    return {pair: AMOUNTS[amount]}


@reads("the only way out for <GROUP> is a bridge from <PAIR>")
@reads("every way from <GROUP> to the rest leads from <PAIR>, so those two are joined")
def _only_way(sea, step, name, ends):
    assert sea.ways_out(_group(name, step)) == {pair_in(ends)} == _ways(step)
    return {pair_in(ends): (1, 2)}


@reads(
    r"without a( second|) bridge between <PAIR>, <TEXT> would need all (?:its|their) other room\. "
    r"That would finish <GROUP>, cut off from the rest, so there is a\1 bridge"
)
def _closed_segment(sea, step, second, ends, names, name):
    pair, built = pair_in(ends), int(bool(second))
    without, filled = sea.after({pair: (0, built)}), {}
    for at in map(sea.island, re.findall(_PARTS["ISLAND"], names)):
        assert at in pair and sum(without.rooms(at).values()) == sea.missing[at]
        filled |= sea.add(at, without.rooms(at))
    assert sea.built[pair] == built and without.after(filled).is_sealed(_group(name, step))
    assert _ways(step) == {pair, *filled}
    return {pair: (built + 1, 2)}


@reads("<N> bridges? between <PAIR> would block every way out for <GROUP>, so there is <AMOUNT>")
def _blocked_exit(sea, step, count, ends, name, amount):
    pair, count, group = pair_in(ends), int(count), _group(name, step)
    assert count in sea.values(pair) and not sea.after({pair: (count, 2)}).ways_out(group)
    assert AMOUNTS[amount] == (0, count - 1) and _ways(step) == {pair, *sea.ways_out(group)}
    return {pair: AMOUNTS[amount]}


@reads(
    r"the only ways out for <GROUP> are <TEXT>\. With <N> bridges? between <PAIR>, none is open, so there is <AMOUNT>"
)
def _named_exits(sea, step, name, exits, count, ends, amount):
    assert set(map(pair_in, re.findall(f"{_AT} to {_AT}", exits))) == sea.ways_out(_group(name, step))
    return _blocked_exit(sea, step, count, ends, name, amount)


@reads(
    r"<PAIR> need <N> more bridges, and their shared neighbours <PAIR> need only <N>\. "
    "The other <N> must go elsewhere, so there is <TEXT>"
)
def _shared_neighbours(sea, step, needy, need, shared, supply, rest, text):
    needy, shared = positions(needy), positions(shared)
    assert [sum(sea.missing[at] for at in two) for two in (needy, shared)] == [int(need), int(supply)]
    assert int(rest) == int(need) - int(supply) and all(set(shared) <= sea.rooms(at).keys() for at in needy)
    assert _ways(step) == {pair for at in needy for pair in sea.pairs_at[at] if sea.room[pair]}
    elsewhere = {pair: sea.room[pair] for pair in _ways(step) if not set(pair) & set(shared)}
    for pair, (least, _) in _claims(text).items():
        assert least - sea.built[pair] == int(rest) - (sum(elsewhere.values()) - elsewhere[pair])
    return _claims(text)


@reads(
    r"<N> bridge ends are missing from <GROUP>, an (odd|even) number, and each bridge among them gives two\. "
    "Their only other open way is between <PAIR>, so that has <AMOUNT>"
)
def _parity(sea, step, need, name, parity, ends, amount):
    pair, group, need = pair_in(ends), _group(name, step), int(need)
    assert need == sum(sea.missing[at] for at in group) and parity == ("even", "odd")[need % 2]
    assert {way for way in sea.ways_out(group) if sea.room[way]} == {pair} == _ways(step)
    (count,) = [count for count in sea.values(pair) if (count - sea.built[pair]) % 2 == need % 2]
    assert AMOUNTS[amount] == (count, count)
    return {pair: AMOUNTS[amount]}


@reads(
    r"mark the unfinished islands that lead on from <AT> with circles and squares, like a chessboard\. "
    r"Each open way joins a circle to a square, but <PAIR> are both circles\. "
    "The circles lack <N> bridge ends and the squares <N>, so those two have <AMOUNT>"
)
def _chessboard(sea, step, start, ends, circles, squares, amount):
    pair, colours = pair_in(ends), {at: colour for at, _, colour in step.candidates}
    open_ways = [way for way in sea.pairs if sea.room[way]]
    assert set(colours) in map(set, groups(sea.numbers, open_ways)) and positions(start)[0] in colours
    assert [way for way in open_ways if way[0] in colours and colours[way[0]] == colours[way[1]]] == [pair]
    lacking = [sum(sea.missing[at] for at in colours if colours[at] == colour) for colour in (1, 2)]
    count = sea.built[pair] + (lacking[0] - lacking[1]) / 2
    assert lacking == [int(circles), int(squares)] and colours[pair[0]] == 1 and AMOUNTS[amount] == (count, count)
    return {pair: AMOUNTS[amount]}


@reads("<ISLAND> needs <NEED>, but has (?:no room left|room only for <TEXT>)")
def _too_little_room(sea, step, name, need, text):
    at, rooms = sea.island(name, need), _rooms(text or "")
    assert rooms == sea.rooms(at) and sum(rooms.values()) < sea.missing[at] and step.cells == (at,)
    return {}


@reads("<ISLAND> has room for <N> bridges? in all: <TEXT>")
def _too_little_in_all(sea, step, name, room, text):
    assert int(room) == sum(_rooms(text).values())
    return _too_little_room(sea, step, name, name.split()[1], text)


@reads("no bridge can join <GROUP> to the rest")
def _cut_off(sea, step, name):
    assert not sea.ways_out(_group(name, step)) and len(step.cells) < len(sea.numbers)
    return {}


@reads("(?:suppose|.* guess that) there is (<AMOUNT> between <PAIR>)")
def _choice(sea, step, claim, amount, ends):
    assert set(AMOUNTS[amount]) <= set(sea.values(pair_in(ends))) and set(step.cells) == set(positions(ends))
    return _claims(claim)


@reads(r"(suppose .+?)\. After (?:that|<N> steps?), <TEXT>\. So there is <TEXT>")
def _contradiction(sea, step, supposition, distance, ending, conclusion):
    first, *middle, last = step.chain
    assert (supposition, int(distance or 0)) == (first.reason, len(middle))
    assert ending in (last.reason, "a rule is broken") and last.rule == "impossible"
    ((pair, (least, most)),) = _claims(supposition).items()
    left = [count for count in sea.values(pair) if not least <= count <= most]
    assert _claims(conclusion) == {pair: (left[0], left[-1])}
    return _claims(conclusion)


def read_sentence(sea, step):
    """The bounds that a step's sentence concludes, once its numbers are checked."""
    for pattern, reader in READERS:
        if found := pattern.fullmatch(step.reason):
            try:
                return reader(sea, step, *found.groups())
            except AssertionError as error:
                raise AssertionError(f"untrue of the board: {step.reason}") from error
    raise AssertionError(f"an unknown sentence: {step.reason}")


def check_picture(sea, drawn, *, is_whole):
    """Each solid line is a bridge, each dotted one is room for one, and a cross stands only where there is neither."""
    for pair in sea.pairs:
        if is_whole or str(pair) in drawn:
            styles = Counter(shape["style"] for shape in drawn.get(str(pair), ()))
            assert (styles["stroke"], styles["maybe"]) == (sea.built[pair], sea.room[pair]), pair
            assert not styles["barred"] or sea.values(pair) == (0,), pair


def check_steps(sea, steps, frames, drawn, *, is_whole):
    for step, frame in zip(steps, frames, strict=True):
        check_steps(sea, step.chain, frame["chain"], drawn, is_whole=is_whole)
        bounds = read_sentence(sea, step)
        before, sea, drawn = sea, sea.after(bounds), drawn | frame["drawn"]
        assert dict(step.changes) == {pair: sea.values(pair) for pair in bounds}, step
        gone = {pair: set(before.values(pair)) - set(sea.values(pair)) for pair in sea.pairs}
        assert {pair: set(values) for pair, values in step.removed} == {p: v for p, v in gone.items() if v}, step
        if is_whole:
            check_picture(sea, drawn, is_whole=True)
        else:  # a plain hint draws only the bridges that it adds
            check_picture(sea, frame["drawn"], is_whole=False)


def check_hint(grid, bridges, hint, view):
    """`bridges` maps pairs to what the player has drawn. `view` is the JSON from which the page draws the hint."""
    sea = Sea(grid, bridges)
    assert dict(hint.candidates) == {pair: sea.values(pair) for pair in sea.pairs}
    if not view["plain"]:
        check_picture(sea, view["drawn"], is_whole=True)
    check_steps(sea, hint.steps, view["frames"], view["drawn"], is_whole=not view["plain"])

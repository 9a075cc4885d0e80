#!/usr/bin/env python3
"""Usage: generate.py NAME small|medium|large SEED

Prints an input for a puzzle of the library. Consecutive seeds take turns through a puzzle's
shapes, so seeds 1 to 6 meet them all. See README.md for what the sizes mean.
"""
from __future__ import annotations

import math
import string
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")
Cell = tuple[int, int]
Grid = list[bytearray]
Board = tuple[int, ...]

SIZES = ("small", "medium", "large")
SMALL, MEDIUM, LARGE = range(3)
SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))
FLOOR, WALL = b".#"

# The difficulty of these puzzles cannot be foreseen from their dimensions. Their medium and large
# seeds go round a list of draws that were measured. Changing a builder makes its lists stale.
MEASURED = {
    "pancake": ((1, 26, 15, 34, 11, 6), (1, 2, 9, 4, 11, 12)),
    "lights-out": ((1, 2, 3, 52, 5, 6), (1, 2, 3, 4, 29, 18)),
    "klotski": ((1, 8, 63, 46, 59, 48), (13, 20, 39, 46, 41, 60)),
    "sokoban": ((31, 26, 15, 16, 11, 102), (19, 62, 9, 53, 24)),
    "ricochet": ((49, 20, 63, 4, 113, 6), (1, 20, 15, 64, 77, 30)),
    "peg-solitaire": ((1, 2, 3, 64, 11, 6), (7, 8, 3, 16, 17, 12)),
    "water-sort": ((1, 38, 39, 4, 11, 12), (1, 2, 21, 4, 5, 6)),
    "keys": ((1, 44, 3, 4, 5, 48), (1, 8, 3, 4, 5, 18)),
    "jugs": ((55, 2, 15, 16, 5, 6), (2, 15, 58, 5, 12)),
}


def pick(options: Sequence[T], shape: int) -> T:
    return options[(shape - 1) % len(options)]


def words(*items: object) -> str:
    return " ".join(map(str, items))


def shuffled(rng: Random, items: Iterable[T]) -> list[T]:
    items = list(items)
    rng.shuffle(items)
    return items


def moved(cell: Cell, step: Cell, times: int = 1) -> Cell:
    return cell[0] + step[0] * times, cell[1] + step[1] * times


def picture(rows: int, columns: int, marks: Mapping[Cell, str], blank: str) -> list[str]:
    return ["".join(marks.get((r, c), blank) for c in range(columns)) for r in range(rows)]


# Terrain: a list of bytearrays of `.` and `#`. Whole rows are made at once, so that a hundred
# million cells take seconds.

def noise(rng: Random, rows: int, columns: int, letters: bytes) -> Grid:
    table = bytes(letters[byte * len(letters) // 256] for byte in range(256))
    return [bytearray(rng.randbytes(columns).translate(table)) for _ in range(rows)]


def spanning_tree(rng: Random, rows: int, columns: int) -> Iterator[tuple[Cell, Cell]]:
    """The edges of a random depth-first walk, which makes long winding corridors."""
    seen, path = {(0, 0)}, [(0, 0)]
    while path:
        near = [moved(path[-1], side) for side in SIDES]
        near = [(r, c) for r, c in near if 0 <= r < rows and 0 <= c < columns and (r, c) not in seen]
        if not near:
            path.pop()
            continue
        cell = rng.choice(near)
        yield path[-1], cell
        seen.add(cell)
        path.append(cell)


def plain_maze(rng: Random, rows: int, columns: int, loops: float) -> Grid:
    """Junctions lie on even rows and columns; the last row and column are wall."""
    grid = [bytearray(b".#" * columns if r % 2 == 0 else b"##" * columns) for r in range(2 * rows)]
    for (r, c), (r2, c2) in spanning_tree(rng, rows, columns):
        grid[r + r2][c + c2] = FLOOR
    for _ in range(int(loops * (rows - 1) * (columns - 1))):
        r, c, down = rng.randrange(rows - 1), rng.randrange(columns - 1), rng.randrange(2)
        grid[2 * r + down][2 * c + 1 - down] = FLOOR
    return grid


def maze(rng: Random, rows: int, columns: int, loops: float) -> Grid:
    """A big maze is a maze of tiles, each tile one of a few small mazes."""
    rows, columns, side = (rows + 1) // 2, (columns + 1) // 2, 24
    if min(rows, columns) < 4 * side:
        grid = plain_maze(rng, rows, columns, loops)
    else:
        rows, columns = rows // side, columns // side
        tiles = [plain_maze(rng, side, side, loops) for _ in range(64)]
        grid = []
        for _ in range(rows):
            grid += map(bytearray().join, zip(*rng.choices(tiles, k=columns)))
        links = list(spanning_tree(rng, rows, columns))
        if loops:
            links += [((r, c), (r + 1, c)) for r in range(rows - 1) for c in range(columns)]
        for a, b in links:
            (r, c), along = max(a, b), 2 * rng.randrange(side)
            down, right = (along, -1) if a[0] == b[0] else (-1, along)
            grid[2 * side * r + down][2 * side * c + right] = FLOOR
    return [row[:-1] for row in grid[:-1]]


def rooms(rng: Random, rows: int, columns: int) -> Grid:
    side = rng.randint(3, 5) if min(rows, columns) < 40 else rng.randint(8, 16)
    high, wide = max(1, rows // side), max(1, columns // side)
    inside = (b"." * (side - 1) + b"#") * wide
    grid = [bytearray(b"#" * len(inside) if r % side == side - 1 else inside) for r in range(high * side)]
    for top in range(0, high * side, side):
        for left in range(0, wide * side, side):
            grid[top + int(rng.random() * (side - 1))][left + side - 1] = FLOOR
            grid[top + side - 1][left + int(rng.random() * (side - 1))] = FLOOR
    return [row[:-1] for row in grid[:-1]]


def serpent(rows: int, columns: int) -> Grid:
    """One corridor that sweeps the whole grid: as many layers as cells."""
    bends = (b"#" * (columns - 1) + b".", b"." + b"#" * (columns - 1))
    return [bytearray(bends[r // 2 % 2] if r % 2 else b"." * columns) for r in range(rows | 1)]


TERRAINS = ("field", "maze", "open", "braid", "rooms", "serpent")
LOOPS = {"maze": 0, "braid": 0.15, "lattice": 4}  # extra openings tried, for each junction


def terrain(rng: Random, kind: str, area: float) -> Grid:
    """A grid with roughly `area` cells of floor. Its first and last cells are floor."""
    area *= {"field": 1.25, "open": 1, "rooms": 1.2}.get(kind, 2)
    rows = max(1, round(math.sqrt(area * rng.choice((0.4, 1, 1, 2.5)))))
    columns = max(2, round(area / rows))
    if kind in LOOPS:
        return maze(rng, rows, max(3, columns), LOOPS[kind])
    if kind == "rooms":
        return rooms(rng, rows, columns)
    if kind == "serpent":
        return serpent(rows, columns)
    grid = noise(rng, rows, columns, b"....#" if kind == "field" else b".")
    clear = 8 if area > 1000 else 1  # only a small field may shut its corners in
    for r in range(min(clear, rows)):
        for c in range(min(clear, columns)):
            grid[r][c] = grid[~r][~c] = FLOOR
    return grid


def floor_of(grid: Grid) -> list[Cell]:
    return [(r, c) for r, row in enumerate(grid) for c, x in enumerate(row) if x == FLOOR]


def flood(grid: Grid, start: Cell) -> list[Cell]:
    """The floor that can be reached from `start`, nearest first."""
    left, order = set(floor_of(grid)) - {start}, [start]
    for r, c in order:
        for cell in ((r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)):
            if cell in left:
                left.remove(cell)
                order.append(cell)
    return order


def walk(rng: Random, size: int, shape: int, areas: Sequence[int]) -> tuple[Grid, Cell, Cell]:
    """A terrain, a start and an end: anywhere if it is small, else in opposite corners."""
    grid = terrain(rng, pick(TERRAINS, shape), rng.randint(4, areas[SMALL]) if size == SMALL else areas[size])
    if size == SMALL:
        start, end = rng.sample(floor_of(grid), 2)
        return grid, start, end
    return grid, (0, 0), (len(grid) - 1, len(grid[0]) - 1)


def bordered(grid: Grid) -> Grid:
    edge = b"#" * (len(grid[0]) + 2)
    return [bytearray(row) for row in (edge, *(b"#" + row + b"#" for row in grid), edge)]


def lines_of(grid: Grid, letters: bytes = b".#") -> list[str]:
    table = bytes.maketrans(b".#", letters)
    return [row.translate(table).decode() for row in grid]


# One builder a puzzle. Each returns the lines of the input.

def unicycle(rng: Random, size: int, shape: int) -> list[str]:
    grid, start, end = walk(rng, size, shape, (250, 300_000, 13_000_000))
    first = rng.choice((1, 2))
    if first == 2:
        grid = bordered(grid)
    return [words(*moved(start, (first, first)), rng.choice("RYBWG"), rng.choice("NESW")),
            words(*moved(end, (first, first)), rng.choice("RYBWG")), *lines_of(grid, b".X")]


def doors(rng: Random, size: int, shape: int) -> list[str]:
    grid, start, end = walk(rng, size, shape, (400, 2_500_000, 55_000_000))
    grid[end[0]][end[1]] = ord("P")
    return [words(*start), words(*end), *lines_of(grid, b"OM")]


def labyrinth(rng: Random, size: int, shape: int) -> list[str]:
    grid, start, end = walk(rng, size, shape, (400, 3_000_000, 80_000_000))
    grid[start[0]][start[1]], grid[end[0]][end[1]] = b"AB"
    return [words(len(grid), len(grid[0])), *lines_of(grid)]


def crucible(rng: Random, size: int, shape: int) -> list[str]:
    least, most, digits, share = pick(((1, 3, b"123456789", 1), (4, 10, b"123456789", 0.8), (1, 5, None, 0.5),
                                       (1, 1, b"0123456789", 1.5), (2, 6, b"0001119", 1), (5, 40, b"12", 0.4)), shape)
    area = rng.randint(4, 400) if size == SMALL else share * (600_000, 12_000_000)[size - 1]
    if not digits:  # cheap corridors between dear walls
        return [words(least, most), *lines_of(terrain(rng, "braid", area), b"19")]
    grid = terrain(rng, "open", area)
    return [words(least, most), *lines_of(noise(rng, len(grid), len(grid[0]), digits))]


def keys(rng: Random, size: int, shape: int) -> list[str]:
    kind, area, count = pick((
        [(kind, rng.randint(12, 120), rng.randint(1, 5)) for kind in TERRAINS],
        (("field", 800, 12), ("maze", 30_000, 16), ("open", 120, 15), ("braid", 1500, 12), ("rooms", 15_000, 8), ("maze", 200_000, 8)),
        (("field", 2000, 16), ("maze", 100_000, 14), ("open", 150, 20), ("braid", 3000, 16), ("rooms", 150_000, 10), ("braid", 1_000_000, 7)),
    )[size], shape)
    grid = terrain(rng, kind, area)
    letters = rng.sample(string.ascii_lowercase[:20], count)
    marks = shuffled(rng, letters + [letter.upper() for letter in letters if rng.random() < 0.6])
    floor = shuffled(rng, floor_of(grid)) if size == SMALL else flood(grid, rng.choice(floor_of(grid)))
    if size != SMALL:  # a key lies nearer to the start than its lock, so there is a solution
        floor = floor[:1] + [floor[at] for at in sorted(rng.sample(range(1, len(floor)), min(len(marks), len(floor) - 1)))]
        marks = [mark.upper() if mark.swapcase() in marks[:at] else mark.lower() for at, mark in enumerate(marks)]
    for (r, c), mark in zip(floor, ["@"] + marks):
        grid[r][c] = ord(mark)
    return lines_of(bordered(grid) if rng.randrange(2) else grid)


def slid(rng: Random, rows: int, columns: int, target: Sequence[int], moves: int) -> Board:
    """A board exactly `moves` from the target: every move takes a tile further from its home."""
    def away(tile: int, cell: int) -> int:
        home = target.index(tile)
        return abs(home // columns - cell // columns) + abs(home % columns - cell % columns)

    def extend(board: Board, left: int) -> Board | None:
        if not left:
            return board
        seen.add(board)
        gap = board.index(0)
        for r, c in shuffled(rng, (moved(divmod(gap, columns), side) for side in SIDES)):
            cell = r * columns + c
            if 0 <= r < rows and 0 <= c < columns and away(board[cell], gap) > away(board[cell], cell):
                after = list(board)
                after[gap], after[cell] = after[cell], 0
                if tuple(after) not in seen and (found := extend(tuple(after), left - 1)):
                    return found
        return None

    seen: set[Board] = set()
    return extend(tuple(target), moves) or slid(rng, rows, columns, target, moves - 1)


def boards(columns: int, *tiles: Sequence[int]) -> list[str]:
    return [words(*board[at:at + columns]) for board in tiles for at in range(0, len(board), columns)]


def eight(rng: Random, size: int, shape: int) -> list[str]:
    target = shuffled(rng, range(9))
    if size == SMALL:
        return boards(3, slid(rng, 3, 3, target, rng.randint(1, 18)), target)
    if size == MEDIUM:  # half of these have no solution
        return boards(3, shuffled(rng, range(9)), target)
    start = pick(((8, 6, 7, 2, 5, 4, 3, 0, 1), (6, 4, 7, 8, 5, 0, 3, 2, 1), (2, 1, 3, 4, 5, 6, 7, 8, 0)), shape)
    label = [0] + shuffled(rng, range(1, 9))  # the two 31-move boards and an unsolvable one, renamed
    return boards(3, [label[tile] for tile in start], label[1:] + [0])


def sliding(rng: Random, size: int, shape: int) -> list[str]:
    rows, columns, moves = pick((
        ((3, 3, 16), (2, 3, None), (4, 4, 11), (4, 2, 18), (5, 5, 9), (1, rng.randint(1, 5), None)),
        ((3, 4, 22), (4, 4, 17), (2, 6, 28), (5, 5, 14), (5, 3, 19), (4, 3, 23)),
        ((3, 4, 31), (4, 4, 22), (2, 8, 29), (5, 5, 19), (5, 3, 24), (4, 3, 31)),
    )[size], shape)
    target = [*range(1, rows * columns), 0]
    if size == SMALL:
        rng.shuffle(target)
        moves = moves and rng.randint(moves // 2, moves)
    start = slid(rng, rows, columns, target, moves) if moves else shuffled(rng, target)
    return [words(rows, columns), *boards(columns, start, target)]


def pancake(rng: Random, size: int, shape: int) -> list[str]:
    if size == SMALL:
        return [words(*shuffled(rng, range(1, pick((7, 6, 5, 8, 4, 3), shape) + 1)))]
    count, flips = pick((((10, 9), (12, 6), (16, 5), (11, 7), (10, 10), (14, 6)),
                         ((11, 11), (12, 9), (14, 7), (13, 8), (11, 10), (16, 7)))[size - 1], shape)
    while True:  # a flip that parts two neighbours in size, and joins none, needs a flip to undo it
        stack = list(range(1, count + 2))  # the last is the plate
        for _ in range(flips):
            cuts = [k for k in range(2, count + 1) if abs(stack[k - 1] - stack[k]) == 1 and abs(stack[0] - stack[k]) > 1]
            if not cuts:
                break
            k = rng.choice(cuts)
            stack[:k] = reversed(stack[:k])
        else:
            return [words(*stack[:-1])]


FARTHEST_CUBES = (  # each needs 11 turns, the most that any position does
    "F R' U' R' U2 R' F U R' U R2",
    "F U R' F2 U2 R' U' R U2 F' U'",
    "U2 F R' F2 U R' F U F2 R2 U'",
    "R2 U' R2 F' U' R' U F' U' R2 U'",
    "R' U R' U2 F' R F2 R F' R' U'",
    "R U2 F U2 R' F' U2 F U2 R' U'",
)


def pocket_cube(rng: Random, size: int, shape: int) -> list[str]:
    if size != SMALL:  # part of a shortest sequence is itself a shortest one
        return [words(*pick(FARTHEST_CUBES, shape).split()[:11 if size == LARGE else 9 + shape % 2])]
    turns, face = [], None
    for _ in range(pick((4, 5, 3, 2, 5, 6), shape)):
        face = rng.choice([other for other in "URF" if other != face])
        turns.append(face + rng.choice(("", "2", "'")))
    return [words(*turns)]


def hanoi(rng: Random, size: int, shape: int) -> list[str]:
    if size == SMALL:
        pegs, most = pick(((3, 8), (4, 6), (5, 5), (6, 4), (7, 4), (2, 2)), shape)
        return [words(pegs, rng.randint((most + 1) // 2, most))]
    return [words(*pick((((4, 11), (3, 14), (5, 9), (6, 8), (7, 7), (8, 6)),
                         ((4, 13), (3, 17), (5, 11), (6, 9), (10, 7), (8, 8)))[size - 1], shape))]


def lights_out(rng: Random, size: int, shape: int) -> list[str]:
    rows, columns, presses = pick((
        ((3, 4, None), (4, 4, None), (3, 3, None), (2, 5, None), (1, rng.randint(1, 11), None), (5, 5, 3)),
        ((4, 5, 14), (5, 5, 9), (3, 7, 12), (6, 6, 5), (2, 10, 15), (1, 21, 12)),
        ((4, 7, 10), (5, 6, 9), (3, 9, 11), (6, 6, 7), (2, 13, 13), (7, 7, 6)),
    )[size], shape)
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    lit = set()
    if presses is None and rng.randrange(2):  # any pattern, solvable or not
        lit = {cell for cell in cells if rng.randrange(2)}
    else:
        for cell in rng.sample(cells, presses or rng.randint(1, len(cells))):
            lit ^= {cell, *(moved(cell, side) for side in SIDES)}
    return picture(rows, columns, dict.fromkeys(lit, "1"), "0")


WIDEST_JAMS = (  # medium, then large: found by hill climbing on the number of states visited
    ("FEE.IIF.LDDHAALKBH...KB..G.JJ..G.CC.", ".GG.B..HH.BEKAA.BEK.FI...JFICC.J.DD.", "CC..D..FF.D..AAKDBHGGK.BH.J.EE..JII.",
     ".IIKK.B.GGJCBAALJCFF.L...D.HHE.DMM.E"),
    ("..FF...BB.C..AA.CKII.ECKH..EGGHJJ.DD", "LBB.JJL..KK.AAGH...IGHFE.IDDFECC....", "DCC.B.DHHFB..AAFBE...KKE....GG.II.JJ",
     "KHH.CCK.IFF.AAILGD.B.LGD.B.JJ.....EE"),
)


def rush_hour(rng: Random, size: int, shape: int) -> list[str]:
    if size == SMALL:
        left = rng.randrange(2)
        marks = {(2, left): "A", (2, left + 1): "A"}
        letters = list("BCDEFGHIJKLM"[:pick((10, 12, 5, 11, 7, 12), shape)]) + ["x"] * rng.randrange(3)
        for _ in range(500):
            step, first = rng.choice(((0, 1), (1, 0))), (rng.randrange(6), rng.randrange(6))
            body = [moved(first, step, i) for i in range(1 if letters[0] == "x" else rng.choice((2, 2, 3)))]
            if all(max(cell) < 6 and cell not in marks for cell in body) and any(r != 2 for r, _ in body):
                marks.update(dict.fromkeys(body, letters.pop(0)))
            if not letters:
                break
        board = "".join(picture(6, 6, marks, "."))
    else:
        board = pick(WIDEST_JAMS[size - 1], shape)
    board = board.replace(".", rng.choice(".o"))
    return [board] if rng.randrange(2) else [board[at:at + 6] for at in range(0, 36, 6)]


def klotski(rng: Random, size: int, shape: int) -> list[str]:
    rows, columns, wide, gaps, bent = pick((
        ((4, 4, 2, 2, 0), (5, 4, 2, 2, 0), (3, 3, 1, 2, 1), (3, 4, 2, 3, 1), (3, 5, 3, 3, 0), (5, 2, 2, 2, 0)),
        ((6, 4, 2, 3, 0), (5, 5, 1, 3, 1), (5, 6, 2, 2, 0), (6, 4, 2, 2, 0), (5, 5, 3, 3, 0), (6, 4, 2, 4, 1)),
        ((6, 4, 2, 5, 0), (7, 5, 1, 4, 1), (5, 6, 2, 2, 0), (7, 4, 2, 2, 0), (5, 5, 3, 5, 0), (5, 6, 2, 4, 1)),
    )[size], shape)
    pieces = [((0, 0),), ((0, 0), (0, 1)), ((0, 0), (1, 0))] * 2 + [((0, 0), (1, 0), (1, 1)), ((0, 0), (1, 0), (1, -1))] * bent
    left = rng.randint(0, columns - wide)
    marks = {(r, left + c): "A" for r in range(1 if rows < 4 else 2) for c in range(wide)}
    free = [(r, c) for r in range(rows) for c in range(columns) if (r, c) not in marks]
    for cell in rng.sample(free, gaps):
        free.remove(cell)
    for letter in string.ascii_uppercase[1:]:
        if not free:
            break
        bodies = ([moved(free[0], offset) for offset in piece] for piece in pieces)
        for cell in rng.choice([body for body in bodies if all(cell in free for cell in body)]):
            free.remove(cell)
            marks[cell] = letter
    return picture(rows, columns, marks, ".")


def sokoban(rng: Random, size: int, shape: int) -> list[str]:
    kind, area, count = pick((
        (("field", 24, 2), ("rooms", 30, 2), ("open", 14, 3), ("braid", 24, 2), ("field", 16, 3), ("field", 70, 1)),
        (("field", 45, 4), ("rooms", 80, 4), ("open", 32, 5), ("lattice", 70, 4), ("field", 200, 2), ("field", 34, 7)),
        (("field", 70, 5), ("rooms", 100, 5), ("open", 36, 6), ("lattice", 110, 5), ("field", 300, 3), ("field", 42, 8)),
    )[size], shape)
    grid = bordered(terrain(rng, kind, area))
    floor = floor_of(grid)
    goals = rng.sample(floor, min(count, len(floor) - 1))
    away = {(r, c): min(abs(r - r2) + abs(c - c2) for r2, c2 in goals) for r, c in floor}

    def played_backwards() -> tuple[Cell, set[Cell]]:  # from the goal, which keeps the level solvable
        player, boxes = rng.choice([cell for cell in floor if cell not in goals]), set(goals)
        for _ in range(30 * area):
            side = rng.choice(SIDES)
            ahead, behind = moved(player, side), moved(player, side, -1)
            if ahead in away and ahead not in boxes:
                if behind in boxes and rng.random() < 0.7:
                    boxes ^= {behind, player}
                player = ahead
        return player, boxes

    player, boxes = max((played_backwards() for _ in range(30)), key=lambda level: sum(away[box] for box in level[1]))
    for r, c in floor:
        bare, on_goal = b"@+" if (r, c) == player else b"$*" if (r, c) in boxes else b" ."
        grid[r][c] = on_goal if (r, c) in goals else bare
    return lines_of(grid)


def ricochet(rng: Random, size: int, shape: int) -> list[str]:
    rows, columns, helpers, walls = pick((
        ((6, 6, 2, 5), (8, 8, 1, 10), (4, 5, 3, 2), (12, 9, 0, 20), (5, 5, 2, 0), (3, 10, 2, 4)),
        ((16, 16, 3, 25), (32, 32, 2, 60), (11, 11, 4, 0), (10, 30, 3, 20), (12, 12, 5, 8), (60, 60, 1, 300)),
        ((20, 20, 3, 20), (40, 40, 2, 80), (12, 12, 4, 0), (10, 30, 3, 20), (12, 12, 5, 8), (140, 140, 1, 1500)),
    )[size], shape)
    cells = shuffled(rng, ((r, c) for r in range(rows) for c in range(columns)))
    marks = dict(zip(cells, "A" + "b" * helpers + "#" * walls))
    targets = cells[len(marks):]
    if size != SMALL:  # with nothing near it to stop against, the helpers must be brought in
        stops = [cell for cell in marks if marks[cell] == "#"]
        targets = targets[:(2, 5)[size - 1]]
        targets.sort(key=lambda t: -min(t[0] + 1, t[1] + 1, rows - t[0], columns - t[1],
                                        *(abs(t[0] - r) + abs(t[1] - c) for r, c in stops)))
    return [words(*targets[0]), *picture(rows, columns, marks, ".")]


def peg_solitaire(rng: Random, size: int, shape: int) -> list[str]:
    outline, rows, columns, pegs = pick((
        (("cross", 7, 7, 9), ("box", 4, 4, 12), ("diamond", 5, 5, 8), ("box", 3, 5, 11), ("box", 1, 12, 7), ("box", 9, 9, 7)),
        (("cross", 7, 7, 19), ("box", 5, 5, 22), ("diamond", 9, 9, 19), ("box", 4, 7, 18), ("octagon", 7, 7, 19), ("cross", 9, 9, 20)),
        (("cross", 7, 7, 23), ("box", 5, 6, 25), ("diamond", 9, 9, 21), ("box", 4, 8, 22), ("octagon", 7, 7, 22), ("cross", 9, 9, 23)),
    )[size], shape)
    outlines: dict[str, Callable[[int, int], bool]] = {
        "box": lambda r, c: True, "cross": lambda r, c: min(r, c) <= 1,
        "diamond": lambda r, c: r + c <= rows // 2, "octagon": lambda r, c: r + c <= 4}
    inside = outlines[outline]
    holes = [(r, c) for r in range(rows) for c in range(columns) if inside(abs(r - rows // 2), abs(c - columns // 2))]
    marks = dict.fromkeys(holes, ".")
    best: set[Cell] = set()
    for _ in range(2000):  # jump backwards from one peg, until there are enough or no jump is left
        board = {rng.choice(holes)}
        while len(board) < pegs:
            jumps = [(peg, moved(peg, side), moved(peg, side, 2)) for peg in sorted(board) for side in SIDES]
            jumps = [jump for jump in jumps if all(cell in marks and cell not in board for cell in jump[1:])]
            if not jumps:
                break
            board ^= set(rng.choice(jumps))
        best = max(best, board, key=len)
        if len(best) == pegs:
            break
    if size == SMALL and rng.randrange(4) == 0:  # this usually spoils it
        best ^= {rng.choice(holes)}
    return picture(rows, columns, marks | dict.fromkeys(best, "o"), "#")


def water_sort(rng: Random, size: int, shape: int) -> list[str]:
    colours, copies, capacity, empty = pick((
        ((3, 1, 4, 2), (4, 1, 3, 1), (2, 2, 3, 1), (2, 1, 6, 2), (4, 1, 2, 1), (3, 1, 3, 2)),
        ((7, 1, 4, 3), (5, 1, 5, 3), (4, 2, 4, 2), (10, 1, 3, 3), (3, 1, 9, 3), (6, 1, 4, 4)),
        ((11, 1, 4, 3), (6, 1, 7, 3), (4, 2, 5, 2), (15, 1, 3, 3), (4, 1, 12, 3), (8, 1, 4, 4)),
    )[size], shape)
    units = "".join(shuffled(rng, string.ascii_lowercase[:colours] * copies * capacity))
    tubes = [units[at:at + capacity] for at in range(0, len(units), capacity)] + ["-"] * empty
    return [words(len(tubes), capacity), words(*tubes)]


def flights(rng: Random, size: int, shape: int) -> list[str]:
    kind = pick(("sparse", "roads", "dense", "layers", "chain", "hubs"), shape)
    count = rng.randint(4, 300) if size == SMALL else (400_000, 8_000_000)[size - 1]
    cities = max(2, math.isqrt(4 * count) if kind == "dense" else count // 4)
    side = math.isqrt(cities)
    dearest = rng.choice((9, 10**9)) if size == SMALL else 10**9 if kind in ("roads", "layers", "chain") else 10**7

    def below(limit: int) -> int:
        return int(rng.random() * limit)

    def route(number: int) -> tuple[int, int]:
        city = number % cities
        if kind == "roads":
            to = city + (1, side, -1, -side)[number // cities % 4]
        elif kind == "layers":  # no cycles
            to = (city // side + 1) * side + below(side)
        elif kind == "chain":
            to = city + (1 if number < cities else below(21) - 10)
        elif kind == "hubs":
            return (below(side), city) if number // cities % 2 else (city, below(side))
        else:
            to = below(cities)
        return city, min(max(to, 0), cities - 1)

    lines = [f"{a + 1} {b + 1} {1 + below(dearest)}" for a, b in map(route, range(count))]
    if size != SMALL:  # two dear flights at the end, so that the search cannot stop early
        lines += [words(city, cities + 1, 10**9) for city in range(cities - 9, cities + 1)]
        lines.append(words(cities + 1, cities + 2, 10**9))
        cities += 2
    return [words(cities, len(lines)), *lines]


def knight(rng: Random, size: int, shape: int) -> list[str]:
    cases, side = pick((
        ((3, 30), (10, 8), (1, 60), (12, 4)),
        ((1, 2500), (150, 300), (100_000, 8), (10, 1000)),
        ((1, 13_000), (8000, 300), (500_000, 30), (25, 3500)),
    )[size], shape)
    lines = [words(cases)]
    for _ in range(cases):
        n = rng.randint(1, side) if size == SMALL else side
        spread = n if cases > 25 or size == SMALL else n // 20  # a few cases run from corner to corner
        lines += [words(n), words(rng.randrange(spread), rng.randrange(spread)),
                  words(n - 1 - rng.randrange(spread), n - 1 - rng.randrange(spread))]
    return lines


def jugs(rng: Random, size: int, shape: int) -> list[str]:
    count, most = pick((
        ((2, 200), (3, 25), (4, 10), (2, 12), (1, 4), (5, 6)),
        ((3, 15_000), (2, 3_000_000), (4, 30_000), (5, 1000), (3, 1500), (4, 120)),
        ((3, 20_000), (2, 40_000_000), (4, 8000), (5, 2000), (3, 6000), (4, 330)),
    )[size], shape)
    capacities = [rng.randint(1 if size == SMALL else most // 2, most) for _ in range(count)]
    target = rng.randint(1, max(capacities))
    if size != SMALL and shape % 6 in (5, 0):  # even jugs never hold an odd amount: every state is visited
        capacities, target = [capacity & ~1 for capacity in capacities], target | 1
    return [words(target), words(*capacities)]


def river(rng: Random, size: int, shape: int) -> list[str]:
    if size == SMALL:
        seats = pick((4, 2, 3, 5, 6, 1), shape)
        return [words(rng.randint(1, 60 if seats > 3 else 2 * seats), seats)]
    seats, pairs = pick(((4, 2_000_000), (5, 2_000_000), (40, 400_000), (1000, 20_000), (7, 1_500_000), (200, 100_000)), shape)
    return [words(int(pairs * (1, 30)[size - 1] * rng.uniform(0.9, 1.1)), seats)]


def bridge(rng: Random, size: int, shape: int) -> list[str]:
    people = rng.randint(3, 8) if size == SMALL else pick(((18, 19, 19, 18), (22,))[size - 1], shape)
    times = pick((
        [rng.randint(1, 100) for _ in range(people)],
        [1, 2] + [rng.randint(500, 1000) for _ in range(people - 2)],  # two quick walkers
        [rng.randint(10, 13) for _ in range(people)],  # many ties
        [int(2 ** rng.uniform(0, 20)) for _ in range(people)],  # far apart
    ), shape)
    return [words(*shuffled(rng, times))]


BUILDERS = {builder.__name__.replace("_", "-"): builder for builder in (
    unicycle, eight, doors, sliding, pancake, pocket_cube, hanoi, lights_out, rush_hour, klotski, sokoban, ricochet,
    peg_solitaire, water_sort, keys, crucible, labyrinth, flights, knight, jugs, river, bridge)}


def build(name: str, size: str, draw: int) -> str:
    return "\n".join(BUILDERS[name](Random(f"{name} {size} {draw}"), SIZES.index(size), draw)) + "\n"


def generate(name: str, size: str, seed: int) -> str:
    if name in MEASURED and size != "small":
        seed = pick(MEASURED[name][SIZES.index(size) - 1], seed)
    return build(name, size, seed)


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in BUILDERS or sys.argv[2] not in SIZES or not sys.argv[3].isdecimal():
        sys.exit(__doc__ + "\nNAME is one of: " + " ".join(BUILDERS))
    sys.stdout.write(generate(sys.argv[1], sys.argv[2], int(sys.argv[3])))

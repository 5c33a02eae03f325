"""When things are in view in `footage/`. Model-labelled, from contact sheets of the last frame of each second.

A file is named by its first letters, and a range of seconds includes both of its ends.
"""

LAST_FRAME = 0.97  # how far into each second its labelled frame is
_RABBIT = "big 49-59 61-100 105 108-121 125-147"
_PERSON_IN_THE_ROOM = "int 6-18 22-43 50-68 74-85 92-118 123-134"
_NOBODY = "int 0-5 19-21 44-49 69-73 86-91 119-122 135-138"

# The constants that decide where a picture's hit begins and ends were set on these.
TRIAL = {
    "an empty room": _NOBODY,
    "a woman with long blonde hair": "int 6-18 50-68",
    "a big white rabbit": _RABBIT,
    "pink clouds": "big 4-15; sin 25-26 28-34",
    "a red apple": "big 87-100 104-105 75-76 120-124",
    "a finger": "pop 0-1 13 16-17 21-24 26 28 31-32 39-40 54-56 60-61 63",
    "a desert": "sin 35-40",
    "a computer mouse": "w3c 6-8",
    "an open book": "wan 29-31",
    "a music note": "wan 35 63 67 69-72 85-86 119-125 133-136",
    "a crowd of people": "wan 17-19 40-46 78-82",
    "a robotic arm": "tea 9-11 13-28 36",
    "a stone wall": "ele 0-24",
    "a web form with check boxes": "wan 107-112",
}
KEPT_APART = {
    "a man in a black jacket and cap": "int 22-43",
    "a woman in a long grey cardigan": "int 6-18",
    "a man in blue jeans": "int 123-134",
    "a woman with black hair": "int 92-118; w3c 14-15",
    "a person standing in a room": _PERSON_IN_THE_ROOM,
    "a small round table": f"{_NOBODY} 18 22 43 68 74 85 118 123 134",
    "a bird on a branch": "big 20-24",
    "a purple butterfly": "big 80-84 86-87 102-103 110-115 125-126 131-132 138-144",
    "white flowers": "big 68-72 77-78",
    "a burrow under a tree": "big 27-51",
    "a squirrel": "big 122-124 129-130 136-149",
    "a stream": "big 16-19",
    "a rabbit's face in a dark hole": "big 48-51",
    "a bald old man": "ele 25-26 55-62",
    "a young man in profile": "ele 50-54; tea 12-28",
    "a red flower": "flo 0-4",
    "a snowy mountain": "sin 1-8 16",
    "an old man with a beard": "sin 12-13",
    "a dragon": "sin 25-26 28-34",
    "a girl with red hair": "sin 14 22 27-31",
    "a church tower": "tea 2-4 6-8",
    "a man in a white lab coat": "tea 9-31 36 41-45",
    "a man at a computer": "w3c 5 10-13",
    "popcorn": "pop 0-63",
    "a guitar": "wan 58-62",
    "the earth from space": "wan 38-46",
    "a clapperboard": "wan 36 71-74 76-90 94-96 135-136",
    "two hands": "wan 6-7 12-13 15 94-96",
    "a mouse pointer": "wan 21-24 109-114",
    "a black and white film": "fri 0-5",
}


def seconds_of(labels: str) -> set[tuple[str, int]]:
    """Each file's first letters with each second in which the thing is seen."""
    seen = set()
    for name, *ranges in map(str.split, labels.split(";")):
        for first, _, last in (one.partition("-") for one in ranges):
            seen |= {(name, second) for second in range(int(first), int(last or first) + 1)}
    return seen


_PEOPLE = (
    f"{_PERSON_IN_THE_ROOM}; ele 25-26 28-30 36-62; fri 0-5; nas 0-12; sin 4-8 12-16 18-20 22-31; w3c 5 10-15; "
    "tea 0-5 9-31 36 41-47 50-52 56 59-61 65-66; wan 16-19 39-46 78-82"
)
_ANIMALS = f"{_RABBIT} 20-24 104 122-124 148-149; sin 25-26 28-34"
_FINGER, _HANDS = TRIAL["a finger"], "wan 6-7 12-13 15 26-29 94-96"
_BUTTERFLY = KEPT_APART["a purple butterfly"]
# Descriptions that leave a thing out, each with when that thing is seen. The constants were set on the first ones.
TRIAL_WITHOUT = {
    "forest without the rabbit": _RABBIT,
    "a room with no people": _PEOPLE,
    "popcorn without a finger": _FINGER,
    "a green circle without hands": _HANDS,
    "a rabbit without a butterfly": _BUTTERFLY,
    "sky but no dragon": KEPT_APART["a dragon"],
    "a desk without a man": KEPT_APART["a man at a computer"],
    "trees except for the animals": _ANIMALS,
    "a tower with nobody": _PEOPLE,
    "flowers without a rabbit": _RABBIT,
}
KEPT_APART_WITHOUT = {
    "a meadow without the rabbit": _RABBIT,
    "green grass with no rabbit": _RABBIT,
    "a burrow without a rabbit": _RABBIT,
    "blue sky without a rabbit": _RABBIT,
    "a cartoon animal except the rabbit": _RABBIT,
    "a tree trunk with no animals": _ANIMALS,
    "a cartoon landscape without animals": _ANIMALS,
    "a branch without a bird": KEPT_APART["a bird on a branch"],
    "a white rabbit without an apple": TRIAL["a red apple"],
    "a rabbit by a tree without squirrels": KEPT_APART["a squirrel"],
    "a rabbit in a field with no butterfly": _BUTTERFLY,
    "a rabbit's face without flowers": KEPT_APART["white flowers"],
    "a white table with no person": _PEOPLE,
    "a wooden floor without people": _PEOPLE,
    "a white wall and no people": _PEOPLE,
    "mountains without a person": _PEOPLE,
    "machinery without people": _PEOPLE,
    "a computer mouse without a man": KEPT_APART["a man at a computer"],
    "a person at a computer except the man": KEPT_APART["a man at a computer"],
    "a person standing in a room but not a woman": "int 6-18 50-68 92-118",
    "a person seen from behind except the man": "int 22-43 74-85 123-134",
    "a sunset without a dragon": KEPT_APART["a dragon"],
    "a girl without a dragon": KEPT_APART["a dragon"],
    "a cartoon man with no beard": KEPT_APART["an old man with a beard"],
    "a man without a robotic arm": TRIAL["a robotic arm"],
    "popcorn with no hand": _FINGER,
    "the earth without people": _PEOPLE,
    "a clapperboard without a crowd": TRIAL["a crowd of people"],
    "a red background without a music note": TRIAL["a music note"],
    "a stone wall without text": "ele 1-17",
}

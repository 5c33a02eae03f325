"""Queries about `footage/`. All are model-labelled, from contact sheets and transcripts."""

PRESENT = """a rabbit in a meadow|a butterfly|a bird on a branch|a red apple|a squirrel|white flowers
a burrow under a tree|a stream|pink clouds|a red flower opening|popcorn|a finger
a woman walking in a room|a small white table|a wooden floor
a black and white film|a man in a hat|a snowy mountain|a dragon|a desert|a girl with red hair|an old man with a beard
a sunset|film credits|a robot|a man with a rifle|a church tower|a man at a computer|a computer mouse|a guitar
an open book|a music note|a globe|a clapperboard|a copyright symbol|a green circle|a tree trunk|a bald old man
cables and wires|a stone wall|an explosion|a robotic arm|a web form with check boxes|a chinchilla|a fight in the snow
a man in a lab coat|a crowd around the earth|a surprised face|a coffee mug|a logo""".replace("\n", "|").split("|")

# Something said, something seen, and the file and seconds in which both are true.
SAID_AND_SEEN = [
    ("gatekeepers", "an old man with a beard", "sintel_trailer.mp4", 11.5, 14.5),
    ("searching for someone", "a girl in a ruined street", "sintel_trailer.mp4", 18, 22),
    ("dangerous quest", "a desert", "sintel_trailer.mp4", 35, 41),
    ("are you hurt", "two men on a platform", "elephants_dream_opening.mp4", 37, 50),
    ("safe", "an old man in profile", "elephants_dream_opening.mp4", 55, 63),
    ("safe", "a bald man in the dark", "elephants_dream_opening.mp4", 24, 27.5),
    ("mouse", "a man at a desk", "w3c_keyboard.mp4", 5, 7),
    ("keyboard", "a man at a computer", "w3c_keyboard.mp4", 10, 15),
    ("keyboard", "a title card", "w3c_keyboard.mp4", 0.5, 5.3),
    ("stories", "an open book", "wanna_work_together.mp4", 27, 34),
    ("millions of people", "a globe", "wanna_work_together.mp4", 38, 46),
    ("millions of people", "a red ring", "wanna_work_together.mp4", 76, 84),
    ("copyright", "a music note", "wanna_work_together.mp4", 66, 73),
    ("copyright", "a guitar", "wanna_work_together.mp4", 56, 65),
    ("copyright", "hands holding circles", "wanna_work_together.mp4", 93, 100),
    ("your work", "check boxes", "wanna_work_together.mp4", 107, 114),
    ("creativity", "a green circle", "wanna_work_together.mp4", 7, 14),
    ("millions", "green dots", "wanna_work_together.mp4", 130, 139),
    ("permission", "a crowd", "wanna_work_together.mp4", 80, 85),
    ("universe", "a man in a hat", "friday.mp4", 0, 6.2),
]

# For the longest shot of each of the first 168 MSR-VTT clips, in name order: those that show a concept,
# and those that were too unclear to say. The rest do not show it.
_FACES = """2 4 8 10 13 14 18 22 24 28 29 35 37 39 40 41 44 46 49 50 52 59 60 64 65 66 71 81 85 87 90 92 110 112 116 117
119 121 122 123 124 127 135 137 142 146 147 149 151 159 160 161 165 166 167 """
SHOWN = {
    "face": (_FACES, "11 12 21 23 27 32 38 58 70 75 76 78 86 89 96 97 120 128 129 136 138 150 152 154"),
    "person": (
        _FACES
        + """5 9 12 16 20 23 32 34 38 42 43 45 47 54 58 67 68 70 72 77 88 89 96 97 99 108 109 111 115 120 126 128 129
        136 141 150 153 154 158 164""",
        "3 11 21 27 31 36 62 63 75 76 79 80 82 83 84 86 94 95 103 105 107 113 125 131 133 138 140 143 144 152 155",
    ),
    "outdoors": (
        "6 34 43 45 54 57 63 67 70 72 74 77 79 96 97 98 102 108 109 110 113 120 129 139 146 150 154 163 168",
        "2 7 13 16 17 19 21 26 28 32 33 36 48 55 66 69 83 84 90 93 100 106 116 126 132 134 147 151 157 161 162",
    ),
    "sky": ("19 34 54 57 70 77 97 102 157 162 163 168", "28 32 55 73 74 93 96 98 106 113 120 129 146 150"),
    "water": ("57 67 96 100 102 146", "98 103 106 134 139 157"),
}
# The same for the last 32 clips, which were labelled after every constant had been set.
_LATER_FACES = "170 176 183 185 186 189 194 199 200 "
SHOWN_LATER = {
    "face": (_LATER_FACES, "171 172 180 182 187 190 191 192"),
    "person": (_LATER_FACES + "173 175 182 184 187 190 192 195 196", "171 172 174 177 180 188 191"),
    "outdoors": ("176 177 178 182 183 193 196 197", "172 174 175 181 185 191 195 198 200"),
    "sky": ("177 178 182", "176 193 197"),
}

_BUNNY, _SINTEL, _STEEL = "big_buck_bunny.mp4", "sintel_trailer.mp4", "tears_of_steel_battle.webm"
_COMMONS, _KEYS, _DREAM = "wanna_work_together.mp4", "w3c_keyboard.mp4", "elephants_dream_opening.mp4"
# A need, an example of it, and the stretches of `footage/` that meet it.
TOPICS = [
    (
        "a big white rabbit",
        (_BUNNY, 66, 67),
        [(_BUNNY, 52.2, 80), (_BUNNY, 84.4, 104.2), (_BUNNY, 108.4, 122.4), (_BUNNY, 125.3, 150)],
    ),
    ("popcorn", ("popcorn_trailer.webm", 10, 11), [("popcorn_trailer.webm", 0, 60)]),
    ("a walk through snowy mountains", (_SINTEL, 6, 8), [(_SINTEL, 0, 9.4), (_SINTEL, 16.9, 18.2)]),
    ("a small dragon in flight", (_SINTEL, 33, 34), [(_SINTEL, 26, 27.5), (_SINTEL, 28.4, 35.2)]),
    (
        "a gunman on a tower",
        (_STEEL, 0.5, 2),
        [(_STEEL, 0, 6.6), (_STEEL, 50.1, 53.5), (_STEEL, 56, 57.4), (_STEEL, 65.5, 68.8)],
    ),
    ("closing credits", (_SINTEL, 49, 50), [(_SINTEL, 47.5, 50.9), (_COMMONS, 153.4, 180)]),
    ("using a computer with a keyboard or a mouse", (_KEYS, 11, 13), [(_KEYS, 0.8, 17)]),
    (
        "how copyright works",
        (_COMMONS, 55, 58),
        [(_COMMONS, 53, 83.4), (_COMMONS, 90.8, 105.3), (_COMMONS, 117.9, 126.4)],
    ),
    (
        "sharing creativity with millions of people",
        (_COMMONS, 39, 42),
        [(_COMMONS, 6.2, 53), (_COMMONS, 75.8, 90.8), (_COMMONS, 126.4, 139.8)],
    ),
    ("a space telescope in a clean room", ("nasa_13013.mp4", 1, 3), [("nasa_13013.mp4", 0, 13)]),
    ("asking whether someone is hurt or safe", (_DREAM, 51, 53), [(_DREAM, 12.9, 25.8), (_DREAM, 37, 63.3)]),
    ("choosing a license on a website", (_COMMONS, 108, 110), [(_COMMONS, 90.8, 117.9)]),
]

# Shots of `footage/` and `shots/` that show one person's face, each by a time in it.
SAME_PERSON = {
    "an old statesman": [
        ("news.mp4", 1.0),
        ("news.mp4", 3.9),
        ("news.mp4", 8.8),
        ("news.mp4", 11.2),
        ("news.mp4", 13.8),
        ("news.mp4", 22.6),
    ],
    "a man at a lectern": [("news.mp4", 36.2), ("news.mp4", 44.2)],
    "a man at a computer": [("w3c_keyboard.mp4", 5.8), ("w3c_keyboard.mp4", 11.7)],
    "a sniper": [
        ("tears_of_steel_battle.webm", 5.6),
        ("tears_of_steel_battle.webm", 50.6),
        ("tears_of_steel_battle.webm", 52.9),
    ],
    "a young man in a lab coat": [("tears_of_steel_battle.webm", 20.5), ("tears_of_steel_battle.webm", 36.8)],
    "an animated girl": [("sintel_trailer.mp4", 14.5), ("sintel_trailer.mp4", 23.6), ("sintel_trailer.mp4", 28.0)],
}

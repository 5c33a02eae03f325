"""Queries about `footage/`. All are model-labelled, from contact sheets and transcripts."""

PRESENT = """a rabbit in a meadow|a butterfly|a bird on a branch|a red apple|a squirrel|white flowers
a burrow under a tree|a stream|pink clouds|a red flower opening|popcorn|a finger
a woman walking in a room|a small white table|a wooden floor
a black and white film|a man in a hat|a snowy mountain|a dragon|a desert|a girl with red hair|an old man with a beard
a sunset|film credits|a robot|a man with a rifle|a church tower|a man at a computer|a computer mouse|a guitar
an open book|a music note|a globe|a clapperboard|a copyright symbol|a green circle|a tree trunk|a bald old man
cables and wires|a stone wall|an explosion|a robotic arm|a web form with check boxes|a chinchilla|a fight in the snow
a man in a lab coat|a crowd around the earth|a surprised face|a coffee mug|a logo""".replace("\n", "|").split("|")

ABSENT = """a giraffe|a football match|a sailing boat|a pizza|a wedding cake|a train at a station|a horse race
a baby crying|an airliner landing|a beach with palm trees|a tennis player|a red sports car|a dog catching a frisbee
a cat on a sofa
a penguin|a waterfall|a supermarket aisle|a tractor in a field|a chess board|a violin|a swimming pool|a traffic jam
a shark|a bicycle|a volcano erupting|a surgeon operating|a pyramid|a bowl of soup|a basketball game|a cow|a lighthouse
an umbrella|a subway map|a camel|a hot air balloon|sushi|a snake|a police car|a golf course|a piano|a windmill
a coral reef|a birthday party|a washing machine|a motorcycle|a zebra crossing|a courtroom|a ballet dancer|a pineapple
a submarine""".replace("\n", "|").split("|")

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

"""Queries for one library of `footage/`, `msrvtt200/` and `tutorials/`. All are model-written and model-labelled.

Of each list, the items at even places are for fitting, and those at odd places are kept apart.
"""


def _listed(text: str) -> list[str]:
    return text.replace("\n", "|").split("|")


# None is in the footage's contact sheets, in the clips' captions, or in its own first hit.
NOT_SEEN = _listed("""a giraffe|a penguin|a chess board|a tractor in a field|a lighthouse|a violin
a hot air balloon|a pyramid|a pineapple|a camel|a flamingo|a ballet dancer|a beekeeper with a hive|a submarine
a ferris wheel|an igloo|a peacock|a kangaroo|a canoe on a lake|a blacksmith at an anvil|an octopus|a snowman
a postman delivering letters|a typewriter|a herd of sheep|a cactus|a dentist at work|a steam locomotive
a polar bear|a harp|a suspension bridge|a bowling alley|an owl|a vineyard|a man mowing a lawn|a potter at a wheel
a jellyfish|a sandcastle|a fishing trawler|a cable car|an accordion|a tent in the woods|a panda eating bamboo
a scarecrow|a kite in the sky|a rainbow|solar panels on a roof|an oil rig|a bagpiper|a tortoise|an escalator
a merry-go-round|a mosque with minarets|a frog on a lily pad|a man climbing a ladder|a field of sunflowers
a fencing duel|a sewing machine|northern lights|a wheelbarrow|a grandfather clock|a lobster|an elephant
a bulldozer|a barber shaving a beard|a hedgehog""")

NOT_SAID = _listed("""how do I file my tax return|the causes of the French Revolution|symptoms of diabetes
why do cats purr|interest rates and mortgages|how to change a flat tyre|the offside rule|quantum entanglement
how long should I boil an egg|the election results in Brazil|Napoleon Bonaparte|Angela Merkel|photosynthesis
how to train for a marathon|pension reform|what is the capital of Mongolia|vaccination of children|asdfgh qwerty
how to knit a scarf|the price of crude oil|Shakespeare's sonnets|immigration law|how do bees make honey|blorptang
divorce and child custody|how to write a SQL join|the fall of the Berlin wall|insomnia|when to prune apple trees
Wolfgang Amadeus Mozart|how to negotiate a salary|nuclear disarmament|the rules of poker|xqzzy plugh
how to tune a ukulele|antibiotic resistance|who invented the telephone|bankruptcy|learning Japanese grammar
what causes earthquakes|how to unclog a drain|Buddhist meditation|the minimum wage|wqpoe rituy|Kowalczyk
how do I renew my passport|cryptocurrency fraud|the Roman senate|how to brew beer at home|gun control""")

_COMMONS, _SINTEL, _KEYS, _DREAM = "wan", "sin", "w3c", "ele"
# Names and abstract things, each with the first letters of the file in which it is said.
SAID = [
    (text, file)
    for file, texts in {
        _COMMONS: "permission|consent|collaboration|too restrictive|commercial uses|sharing your creative wealth|"
        "a more vibrant culture|wisdom|free licenses|being inspired|giving up your rights|the hassle of asking|"
        "modifying someone's work|accomplish great things",
        _SINTEL: "gatekeepers|searching for someone|a dangerous quest|being alone for a long time",
        _KEYS: "frustrating|preference or circumstance",
        _DREAM: "are you hurt|Emo",
    }.items()
    for text in _listed(texts)
]

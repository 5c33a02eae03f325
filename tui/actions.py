"""Every action, once. The keys, the footer, the command palette and the help all come from this table."""

from typing import NamedTuple

from textual.binding import Binding, BindingType


class Action(NamedTuple):
    """`name` is a Textual action. One with a `label` is shown in the footer."""

    keys: str
    name: str
    help: str
    label: str = ""

    @property
    def shown_keys(self) -> str:
        return " ".join(KEY_SIGNS.get(key, key) for key in self.keys.split(","))


KEY_SIGNS = {
    "question_mark": "?",
    "slash": "/",
    "plus": "+",
    "equals_sign": "=",
    "minus": "-",
    "comma": ",",
    "full_stop": ".",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "less_than_sign": "<",
    "greater_than_sign": ">",
    "escape": "esc",
}

ACTIONS: dict[str, list[Action]] = {
    "Query line": [
        Action("enter", "submit", "Search, and go to the results", "Search"),
        Action("tab", "complete", "Complete a field, concept, stage or path"),
        Action("up", "step(-1)", "An earlier query, or the completion above", "History"),
        Action("down", "step(1)", "A later query, the completion below, or the results"),
        Action("escape", "leave", "Close the completions, or go to the results", "Results"),
    ],
    "A moment": [
        Action("enter,p", "play", "Play from the matching instant", "Play"),
        Action("b", "collect", "Put it in the basket, or take it out", "Keep"),
    ],
    "Search": [
        Action("slash", "edit_query", "Edit the query", "Query"),
        Action("plus,equals_sign", "refine('more')", "More like this shot", "More"),
        Action("minus", "refine('less')", "Less like this shot", "Less"),
        Action("l", "refine('looks')", "Shots that look like this one"),
        Action("m", "refine('like')", "Shots that mean the same as this one"),
        Action("s", "focus_stages", "Go to the stages, to edit them", "Stages"),
        Action("a", "add_stage", "Add a stage"),
        Action("u,ctrl+z", "undo", "Undo the last change to the search, or the last judgement"),
        Action("U,ctrl+y", "redo", "Redo it"),
        Action("space", "preview", "Show or hide the preview", "Preview"),
        Action("comma", "neighbour(-1)", "Preview the shot before"),
        Action("full_stop", "neighbour(1)", "Preview the shot after"),
        Action("v", "view", "Switch between the grid and the list"),
        Action("g", "group", "Rank shots, or whole files"),
        Action("w", "correct", "Correct a misheard word"),
        Action("W", "corrections", "List the corrections, to undo one"),
        Action("y", "copy", "Copy the search as a shell command"),
        Action("S", "save", "Save the search under a name"),
        Action("o", "open", "Open a saved search"),
        Action("e", "export", "Export the hits"),
        Action("B", "basket", "Open the basket"),
        Action("c", "compare", "Compare ASR, CBR, MBR, visual and hybrid"),
        Action("k", "themes", "Browse the collection's themes"),
        Action("n", "annotate", "Teach a concept by labelling shots"),
        Action("i", "library", "See the library, and add recordings"),
        Action("t", "topics", "Load a topic file to judge, or close it"),
    ],
    "Judging": [
        Action("r", "judge(True)", "Mark the shot relevant", "Relevant"),
        Action("x", "judge(False)", "Mark the shot not relevant", "Not"),
        Action("backspace", "judge(None)", "Take its judgement back"),
        Action("right_square_bracket", "topic(1)", "The next topic", "Next topic"),
        Action("left_square_bracket", "topic(-1)", "The topic before"),
        Action("P", "pool", "Show the topic's pooled and judged shots, or the search"),
    ],
    "Stages": [
        Action("left", "move(-1)", "Select the term before"),
        Action("right", "move(1)", "Select the next term"),
        Action("enter,e", "edit", "Edit the stage", "Edit"),
        Action("o", "combine", "Choose how it combines", "Combine"),
        Action("space", "switch", "Switch it off or on", "On/off"),
        Action("plus,equals_sign", "weigh(1)", "Give the term more weight", "Weight"),
        Action("minus", "weigh(-1)", "Give it less"),
        Action("less_than_sign,shift+left", "shift(-1)", "Move the stage earlier", "Move"),
        Action("greater_than_sign,shift+right", "shift(1)", "Move it later"),
        Action("x,delete", "remove", "Remove it", "Remove"),
        Action("escape,down,s", "screen.focus_results", "Back to the results"),
    ],
    "Basket": [
        Action("e", "export", "Export the basket", "Export"),
        Action("less_than_sign,shift+left", "shift(-1)", "Move the moment earlier", "Move"),
        Action("greater_than_sign,shift+right", "shift(1)", "Move it later in the basket"),
        Action("X", "empty", "Empty the basket", "Empty"),
    ],
    "Compare": [Action("s", "take", "Go on searching with this method's query", "Search with it")],
    "Labelling": [
        Action("y", "label(True)", "It shows the concept", "Yes"),
        Action("n", "label(False)", "It does not", "No"),
        Action("backspace", "label(None)", "Take the label back"),
        Action("r", "region", "Pick the next region; or drag on the picture to draw one", "Region"),
        Action("shift+left", "nudge(-1, 0, 0)", "Move the region left"),
        Action("shift+right", "nudge(1, 0, 0)", "Move it right"),
        Action("shift+up", "nudge(0, -1, 0)", "Move it up"),
        Action("shift+down", "nudge(0, 1, 0)", "Move it down"),
        Action("plus,equals_sign", "nudge(0, 0, 1)", "Make it larger"),
        Action("minus", "nudge(0, 0, -1)", "Make it smaller"),
        Action("o", "order", "Offer likely shots, unsure ones, both, or all in order", "Order"),
        Action("t", "train", "Train the detector now, by any method", "Train"),
    ],
    "Themes": [
        Action("s", "take", "Search within this theme", "Search it"),
        Action("a", "again", "Find the themes anew", "Again"),
        Action("e", "save_map", "Save the map as an image", "Save map"),
    ],
    "Corrections": [
        Action("u,delete", "undo", "Undo the selected correction", "Undo"),
        Action("U", "redo", "Make the last undone one again", "Redo"),
    ],
    "Library": [Action("a", "add", "Index a folder or a file", "Add recordings")],
    "Frames": [
        Action("space,p", "pause", "Play or pause", "Play/pause"),
        Action("right", "seek(1)", "A second on", "+1 s"),
        Action("left", "seek(-1)", "A second back", "-1 s"),
        Action("up", "seek(10)", "Ten seconds on"),
        Action("down", "seek(-10)", "Ten seconds back"),
        Action("full_stop", "seek(0)", "One frame on", "Frame"),
        Action("comma", "seek(-0.001)", "One frame back"),
    ],
    "Other screens": [Action("escape,q", "back", "Go back", "Back")],
    "Everywhere": [
        Action("question_mark,f1", "app.help", "Help on the keys and the query language", "Help"),
        Action("d", "app.toggle_dark", "Switch between the dark and the light theme"),
        Action("q,ctrl+q", "app.quit", "Quit", "Quit"),
    ],
}


def bindings(*places: str) -> list[BindingType]:
    """Where two places share a key, the earlier one has it."""
    taken: dict[str, Binding] = {}
    for action in (action for place in places for action in ACTIONS[place]):
        for number, key in enumerate(action.keys.split(",")):
            shown = bool(action.label) and not number
            taken.setdefault(key, Binding(key, action.name, action.label, show=shown, tooltip=action.help))
    return list(taken.values())

"""Every action, once. The keys, the footer, the command palette and the help all come from this table."""

from typing import NamedTuple

from textual.binding import Binding, BindingType


class Action(NamedTuple):
    """`name` is a Textual action. One with a `label` is shown in the footer, and a `spare` one only if it fits."""

    keys: str
    name: str
    help: str
    label: str = ""
    spare: bool = False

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
        Action("tab", "complete", "Complete a field, concept, stage or path; on an empty line, offer queries"),
        Action("up", "step(-1)", "An earlier query, or the completion above", "History"),
        Action("down", "step(1)", "A later query, the completion below, or the results"),
        Action("escape", "leave", "Close the completions, or go to the results", "Results"),
    ],
    "A moment": [
        Action("enter,p", "play", "Play it", "Play"),
        Action("r,R", "read", "Read its recording (R while judging)", "Read"),
        Action("b", "collect", "Keep it in the basket, or take it out", "Keep"),
        Action("K", "collect_in", "Keep it in another basket, and switch to that"),
        Action("T", "trim", "Trim it, and keep it", "Trim"),
        Action("Y", "quote", "Copy its words, with the file and the time", "Quote", spare=True),
        Action("H", "teach_sound", "Teach a sound, with it as an example"),
    ],
    "Search": [
        Action("slash", "edit_query", "Edit the query", "Query"),
        Action("e", "export", "Export the matches", "Export"),
        Action("B", "basket", "Open the basket", "Basket"),
        Action("plus,equals_sign", "refine('more')", "Keep this search, and move hits like this one up", "More"),
        Action("minus", "refine('less')", "Keep this search, and move hits like this one down", "Less", spare=True),
        Action("l", "refine('looks')", "A new search for its colours and textures alone", "Same look", spare=True),
        Action(
            "m", "refine('like')", "A new search for the things in it, however they look", "Same things", spare=True
        ),
        Action("f", "same_face", "A new search for the person in it"),
        Action("s", "focus_stages", "Go to the stages, to edit them", "Stages", spare=True),
        Action("L", "as_typed", "Search for the words exactly as typed"),
        Action("a", "add_stage", "Add a stage"),
        Action("u,ctrl+z", "undo", "Undo the last change to the search, or the last judgement"),
        Action("U,ctrl+y", "redo", "Redo it"),
        Action("space", "preview", "Show or hide the preview", "Preview", spare=True),
        Action("shift+up", "scroll_words(-1)", "Scroll the preview's transcript up"),
        Action("shift+down", "scroll_words(1)", "Scroll it down"),
        Action("comma", "neighbour(-1)", "Preview the shot before"),
        Action("full_stop", "neighbour(1)", "Preview the shot after"),
        Action("v", "view", "Switch between the grid and the list"),
        Action("g", "group", "Rank shots, or whole files"),
        Action("w", "correct", "Correct a misheard word"),
        Action("W", "corrections", "List the corrections, to undo one"),
        Action("y", "copy", "Copy the search as a shell command"),
        Action("S", "save", "Save the search under a name"),
        Action("o", "open", "Open a saved search"),
        Action("c", "compare", "Compare ASR, CBR, MBR, visual and hybrid"),
        Action("k", "themes", "Browse the collection's themes"),
        Action("F", "people", "Browse and name the people who are seen"),
        Action("n", "annotate", "Teach a concept by labelling shots"),
        Action("i", "library", "List the recordings, and add more", "Library", spare=True),
        Action("t", "topics", "Load a topic file to judge, or close it"),
    ],
    "Judging": [
        Action("r", "judge(True)", "Mark the shot relevant", "Relevant"),
        Action("x", "judge(False)", "Mark the shot not relevant", "Not"),
        Action("0", "grade(0)", "Grade it 0, which is not relevant"),
        Action("1", "grade(1)", "Grade it 1, relevant"),
        Action("2", "grade(2)", "Grade it 2, highly relevant"),
        Action("3", "grade(3)", "Grade it 3, a perfect answer"),
        Action("backspace", "judge(None)", "Take its judgement back"),
        Action("right_square_bracket", "topic(1)", "The next topic", "Next topic"),
        Action("left_square_bracket", "topic(-1)", "The topic before"),
        Action("P", "pool", "Show the topic's pooled and judged shots, or the search"),
        Action("z", "shuffle", "Shuffle the pool, or put it back in order"),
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
        Action("b,delete", "collect", "Take the moment out of the basket, or put it back", "Take out"),
        Action("e", "export", "Export the basket", "Export"),
        Action("n", "note", "Write a note on the moment", "Note"),
        Action("o", "switch", "Open another basket, or begin one", "Baskets"),
        Action("u,ctrl+z", "undo", "Undo the last change to a basket", "Undo"),
        Action("m", "move", "Move the moment to another basket", "Move to", spare=True),
        Action("less_than_sign,shift+left", "shift(-1)", "Move the moment earlier", "Earlier", spare=True),
        Action("greater_than_sign,shift+right", "shift(1)", "Move it later in the basket", "Later", spare=True),
        Action("N", "rename", "Give the basket another name"),
        Action("X", "empty", "Empty the basket, or delete an empty one", "Empty", spare=True),
    ],
    "Reader": [
        Action("enter,p", "play", "Play from this word on, or play what is selected", "Play"),
        Action("slash", "find", "Find words in this recording", "Find"),
        Action("n", "next(1)", "Go to the next place that was found, or the next match", "Next"),
        Action("N", "next(-1)", "The one before"),
        Action("v,space", "select", "Begin or end selecting words; so do shift and the mouse", "Select"),
        Action("b", "collect", "Keep what is selected, or else this sentence", "Keep"),
        Action("right_square_bracket", "sentence(1)", "Go to the next sentence; while selecting, to this one's end"),
        Action("left_square_bracket", "sentence(-1)", "Go to the start of this sentence, or of the one before"),
        Action("full_stop", "shot(1)", "The next shot"),
        Action("comma", "shot(-1)", "The shot before"),
        Action("g", "go", "Go to a time", "Go to", spare=True),
        Action("w", "correct", "Correct this word, or those selected", "Correct"),
        Action("s", "name_speaker", "Name who speaks here, and find the voice elsewhere", "Speaker", spare=True),
        Action("e", "export", "Export what is selected, or else this sentence", "Export", spare=True),
        Action("B", "basket", "Open the basket", "Basket", spare=True),
        Action("tab", "app.focus_next", "Go between the words and the shots"),
    ],
    "Trimming": [
        Action("tab", "other_edge", "Go between the in point and the out point", "In/out"),
        Action("left", "step('word', -1)", "A word earlier", "Word"),
        Action("right", "step('word', 1)", "A word later"),
        Action("comma", "step('frame', -1)", "A frame earlier", "Frame"),
        Action("full_stop", "step('frame', 1)", "A frame later"),
        Action("left_square_bracket", "step('shot', -1)", "To the cut before", "Cut"),
        Action("right_square_bracket", "step('shot', 1)", "To the next cut"),
        Action("shift+left", "step('second', -1)", "A second earlier"),
        Action("shift+right", "step('second', 1)", "A second later"),
        Action("p", "play", "Play it as it is now", "Play"),
        Action("u,ctrl+z", "undo", "Take the last step back", "Undo", spare=True),
        Action("enter,b", "keep", "Keep it in the basket, in place of the untrimmed moment", "Keep"),
    ],
    "Compare": [Action("s", "take", "Continue searching with this method's query", "Search with it")],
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
    "People": [
        Action("n", "name", "Name this person", "Name"),
        Action("m", "merge", "Merge two groups: press it on one, and then on the other", "Merge"),
        Action("space", "mark", "Mark a face that does not belong", "Mark"),
        Action("x", "split", "Split off the marked faces, or else this one", "Split"),
        Action("s", "take", "Search for this person", "Search"),
    ],
    "Choosing a face": [Action("enter", "take", "Search for this person", "Search")],
    "Corrections": [
        Action("u,delete", "undo", "Undo the selected correction", "Undo"),
        Action("U", "redo", "Redo the correction that was undone last", "Redo"),
    ],
    "Library": [
        Action("enter", "read", "Read the recording", "Read"),
        Action("a", "add", "Index a folder or a file", "Add recordings"),
        Action("w", "switch_on", "Also find faces, speakers or sounds", "Find more"),
        Action("slash", "narrow", "List only recordings with some name or state", "Filter"),
    ],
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
        Action("q,ctrl+q", "app.quit", "Quit", "Quit", spare=True),
    ],
}


def bindings(*places: str) -> list[BindingType]:
    """Where two places share a key, the earlier one has it, unless its action is switched off."""
    return [
        Binding(
            key, action.name, action.label, show=bool(action.label) and not number, id="spare" * action.spare or None
        )
        for place in places
        for action in ACTIONS[place]
        for number, key in enumerate(action.keys.split(","))
    ]

"""The modalities. To add one, write its module and give it a line in this table, after those that it is made from."""

from hybrid.pipeline.modality import Modalities

MODALITIES = Modalities(
    "hybrid.modalities.subtitles:Subtitles",
    "hybrid.modalities.shots:Shots",
    "hybrid.modalities.speech:Speech",
    "hybrid.modalities.words:Words",
    "hybrid.modalities.meaning:Meaning",
    "hybrid.modalities.meaning.languages:Languages",
    "hybrid.modalities.thumbnails:Thumbnails",
    "hybrid.modalities.picture:Pictures",
    "hybrid.modalities.screen_text:ScreenText",
    "hybrid.modalities.screen_text:OtherAlphabets",
    "hybrid.modalities.descriptors:Descriptors",
    "hybrid.modalities.camera:Camera",
    "hybrid.modalities.faces:Faces",
    "hybrid.modalities.voices:Speakers",
    "hybrid.modalities.sounds:Sounds",
)

"""The models that are used unless others are named, and the revisions that they are held to."""

# A new revision gives other vectors, so changing one here means that libraries must be analysed again.
REVISIONS = {
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "nvidia/parakeet-tdt-0.6b-v3": "541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-large-v3-turbo": "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
E5_PREFIXES = {"query": "query: ", "passage": "passage: "}
_DEFAULTS = {
    "siglip": "google/siglip2-base-patch16-224",
    "sentences": "intfloat/e5-small-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "parakeet": "nvidia/parakeet-tdt-0.6b-v3",
    "whisper": "openai/whisper-base",
    "faces": "opencv/face_recognition_sface",
    "speakers": "Wespeaker/wespeaker-voxceleb-resnet34-LM",
    "sounds": "thelou1s/yamnet",
}


def default_model(family: str, device: str = "cpu") -> str:
    """A GPU can afford a larger Whisper."""
    return "openai/whisper-large-v3-turbo" if family == "whisper" and device in ("cuda", "mps") else _DEFAULTS[family]

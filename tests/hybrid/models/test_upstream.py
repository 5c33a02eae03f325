"""Each rewritten network beside its makers' own library, on the samples."""

import av
import numpy as np
import pytest
import torch
import transformers
from PIL import Image

import hybrid
from hybrid.base.progress import silent
from hybrid.media.sound import RATE
from hybrid.modalities.speech.parakeet import Parakeet
from hybrid.modalities.speech.whisper_steps import Decoding, log_softmax, spectrogram
from hybrid.models.defaults import default_model
from hybrid.models.encoders import PictureEncoder, SentenceEncoder, unit
from hybrid.models.hub import weights_folder
from hybrid.models.runtime import Model, Runtime
from tests.made import SAMPLES


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture
def runtimes():
    """The processor's converted networks and the GPU's code, which must not quietly hand its work back."""
    steps = []
    yield [Runtime("cpu"), Runtime("torch-cpu", report=steps.append)]
    assert not [step.problem for step in steps if step.problem]


@pytest.fixture(scope="module")
def speech():
    with av.open(SAMPLES / "space.mp4") as film:
        resampler = av.AudioResampler("flt", "mono", RATE)
        parts = [part.to_ndarray()[0] for frame in film.decode(audio=0) for part in resampler.resample(frame)]
    return np.concatenate(parts)[2 * RATE : 7 * RATE]


def upstream(kind, family):
    return kind.from_pretrained(weights_folder(default_model(family), silent))


def cosines(ours, theirs):
    return (unit(np.asarray(ours)) * unit(np.asarray(theirs))).sum(-1)


def test_siglips_two_towers(runtimes):
    pictures = [next(hybrid.pictures_from(str(SAMPLES / name), 7, 999))[2] for name in ("morning.mp4", "space.mp4")]
    texts = ["a tabby cat", "une fusée sur son pas de tir, à l'aube"]
    model = upstream(transformers.AutoModel, "siglip")
    config = upstream(transformers.SiglipImageProcessorPil, "siglip")
    tokens = upstream(transformers.AutoTokenizer, "siglip")(texts, padding="max_length", max_length=64)["input_ids"]
    theirs = model(torch.tensor(tokens), **config([Image.fromarray(p) for p in pictures], return_tensors="pt"))
    for runtime in runtimes:
        encoder = PictureEncoder(default_model("siglip"), runtime)
        assert cosines(encoder.pictures(pictures), theirs.image_embeds).min() > 0.98
        assert cosines([encoder.text(text) for text in texts], theirs.text_embeds).min() > 0.98


def test_e5_at_every_length(runtimes):
    model, tokenizer = (upstream(kind, "sentences") for kind in (transformers.AutoModel, transformers.AutoTokenizer))
    texts = ["", "coins", (SAMPLES / "morning.en.srt").read_text(), (SAMPLES / "museum.en.vtt").read_text() * 9]

    def theirs(text):
        return (
            model(**tokenizer(text, truncation=True, max_length=510, return_tensors="pt")).last_hidden_state[0].mean(0)
        )

    passages, question = [theirs(f"passage: {text}") for text in texts], theirs("query: old coins")
    for runtime in runtimes:
        encoder = SentenceEncoder(default_model("sentences"), runtime)
        assert cosines([encoder.passage(text) for text in texts], passages).min() > 0.999
        assert cosines(encoder.question("old coins"), question) > 0.999


def test_parakeet_at_every_length(runtimes, speech):
    model = upstream(transformers.AutoModelForTDT, "parakeet")
    processor = upstream(transformers.AutoProcessor, "parakeet")
    inputs = processor(speech, sampling_rate=RATE, return_tensors="pt")
    [said] = processor.batch_decode(model.generate(**inputs, max_new_tokens=200).sequences, skip_special_tokens=True)
    frames = model.encoder_projector(model.encoder(**inputs).last_hidden_state)[0]
    assert "first woman" in said
    for runtime in runtimes:
        parakeet = Parakeet(default_model("parakeet"), runtime)
        encoder = parakeet.model.network("encoder")
        assert cosines(encoder(inputs["input_features"].numpy())[0][0], frames).mean() > 0.98
        assert " ".join(word.text for word in parakeet.transcribe(speech, "en")[0]).lower() == said.strip().lower()
    encoder = Model("parakeet", default_model("parakeet"), runtimes[0]).network("encoder")
    for length in (2, 9, 3200):
        [frames] = encoder(np.resize(inputs["input_features"].numpy(), (1, length, 128)))
        assert frames.shape[1] == -(-length // 8) and np.isfinite(frames).all()


def test_whisper_past_its_first_stride_of_tokens(runtimes, speech):
    model = upstream(transformers.WhisperForConditionalGeneration, "whisper")
    processor = upstream(transformers.WhisperProcessor, "whisper")
    features = processor(speech, sampling_rate=RATE, return_tensors="pt").input_features
    processor.tokenizer.set_prefix_tokens("en", "transcribe")
    tokens = processor.tokenizer(" Eileen Collins was the first woman to command a space shuttle." * 3).input_ids
    theirs = model(features, decoder_input_ids=torch.tensor([tokens])).logits[0].softmax(-1).numpy()
    assert len(tokens) > 33
    for runtime in runtimes:
        ours = Model("whisper", default_model("whisper"), runtime)
        assert spectrogram(ours, speech, 30) == pytest.approx(features.numpy(), abs=1e-3)
        decoding = Decoding(ours, speech)
        chances = [decoding.opening, *(np.exp(log_softmax(decoding.feed(token))) for token in tokens[1:])]
        assert np.abs(chances - theirs).max() < 0.1

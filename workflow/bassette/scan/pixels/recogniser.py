"""The recogniser of lines of text that comes in RapidOCR's wheel, run by ONNX Runtime on the CPU."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from bassette.errors import InputError
from bassette.scan.signs import FIGURES

Ink = NDArray[np.uint8]  # an image in which paper is 0
FULL_INK = 200  # the shade of the page's usual dark ink

_LINE_HEIGHT = 48  # pixels, as the model takes a line
_NARROWEST = 16
_THREADS = 2
_NEGLIGIBLE = 1e-3  # a character that is never likelier is forgotten
_BEAM = 8
_LIKE = {
    "0": "oOcCDQοΟоО〇○₀ₒ",
    "1": "IiljJLr「|!ıɪⅠ丨[]₁",
    "2": "zZ₂",
    "3": "зЗ₃",
    "4": "₄",
    "5": "₅",
    "6": "bG₆",
    "7": "₇",
    "8": "&₈",
    "9": "g₉",
    "58": "Ss",
}
LOOK_ALIKES = {like: figures for figures, likes in _LIKE.items() for like in likes}
LOOK_ALIKES |= {figure: figure for figure in FIGURES}

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def session_of(model: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # each thread takes its own line or tile
    # Read here, so that a job's receipt sees the file.
    return onnxruntime.InferenceSession(
        model.read_bytes(), options, providers=["CPUExecutionProvider"]
    )


def in_threads(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """In the items' order. ONNX Runtime and OpenCV let go of Python's lock while they work."""
    with ThreadPoolExecutor(_THREADS) as threads:
        return list(threads.map(work, items))


@cache
def _recogniser() -> Any:
    spec = find_spec("rapidocr")
    models = (
        sorted(Path(spec.origin).parent.glob("models/*_rec_*.onnx")) if spec and spec.origin else []
    )
    if not models:
        raise InputError("RapidOCR's models are missing: install bassette's extra `scan` again.")
    return session_of(models[0])


@cache
def _alphabet() -> list[str]:
    """The first stands for no character."""
    listed = _recogniser().get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


@dataclass(frozen=True)
class Recognition:
    signs: list[str]  # the first stands for no character
    chances: NDArray[np.float32]  # for each step along the line, of each of `signs`

    def _likeliest(self) -> list[tuple[str, float]]:
        best = self.chances.argmax(axis=1)
        starts = [i for i, k in enumerate(best) if k and (i == 0 or k != best[i - 1])]
        return [(self.signs[best[i]], float(self.chances[i].max())) for i in starts]

    @property
    def text(self) -> str:
        return " ".join("".join(sign for sign, _ in self._likeliest()).split())

    @property
    def certainty(self) -> float:
        """The chance of its least certain character."""
        return min((chance for sign, chance in self._likeliest() if sign != " "), default=0.0)

    def of_letters(self) -> "Recognition":
        """With the figures left out. An italic n is very like a 22."""
        kept = [k for k, sign in enumerate(self.signs) if not sign.isdecimal()]
        chances = self.chances[:, kept]
        chances[~np.isin(self.chances.argmax(axis=1), kept), 0] = 0
        return Recognition([self.signs[k] for k in kept], chances)

    def of_figures(self) -> "Recognition":
        """A look-alike's chance goes to its figure, another letter's to all, and a mark's to none."""
        signs = ["", *FIGURES]
        shares = np.zeros((len(self.signs), len(signs)), np.float32)
        for k, sign in enumerate(self.signs):
            meant = list(LOOK_ALIKES.get(sign, "")) or (signs[1:] if sign.isalpha() else [""])
            shares[k, [signs.index(figure) for figure in meant]] = 1 / len(meant)
        return Recognition(signs, self.chances @ shares)

    def spellings(self) -> list[str]:
        """The few likeliest, by a beam search over the paths through the steps."""
        beam = {("", ""): 1.0}  # by the text so far, and the sign at the last step
        for step in self.chances:
            grown: dict[tuple[str, str], float] = defaultdict(float)
            for k in np.flatnonzero(step > 10 * _NEGLIGIBLE):
                sign = self.signs[k]
                for (text, last), chance in beam.items():
                    grown[text if sign == last else text + sign, sign] += chance * float(step[k])
            beam = dict(sorted(grown.items(), key=lambda path: -path[1])[:_BEAM]) or beam
        return [text for text in dict.fromkeys(text for text, _ in beam) if text]

    def chance_of(self, text: str) -> float:
        """Summed over all the paths that spell it: the forward pass of CTC."""
        if not text or any(sign not in self.signs for sign in text):
            return 0.0
        states = np.zeros(2 * len(text) + 1, int)  # with no character before and after each
        states[1::2] = [self.signs.index(sign) for sign in text]
        may_skip = states[2:] != states[:-2]
        reached = np.zeros(len(states))
        reached[0] = 1
        for step in self.chances[:, states]:
            before = reached.copy()
            reached[1:] += before[:-1]
            reached[2:] += before[:-2] * may_skip
            reached *= step
        return float(reached[-2:].sum())


def _recognised(line: Ink) -> Recognition:
    height, width = line.shape
    size = max(_NARROWEST, round(width * _LINE_HEIGHT / height)), _LINE_HEIGHT
    scaled = cv2.resize(line, size, interpolation=cv2.INTER_CUBIC).astype(np.float32)
    shades = 1 - 2 * (scaled / FULL_INK).clip(0, 1)
    chances = _recogniser().run(None, {"x": np.repeat(shades[None, None], 3, axis=1)})[0][0]
    seen = np.flatnonzero(chances.max(axis=0) > _NEGLIGIBLE).tolist()
    # The model knows Chinese too, and takes a blot or a blackletter capital for it.
    kept = [
        0,
        *(k for k in seen if k and (_alphabet()[k] < "\u2e80" or _alphabet()[k] in LOOK_ALIKES)),
    ]
    return Recognition([_alphabet()[k] for k in kept], chances[:, kept])


def recognise(lines: Sequence[Ink]) -> list[Recognition]:
    """Each is the picture of one upright line of text, with some paper about it."""
    _alphabet()  # the model is loaded once, before the threads ask for it
    return in_threads(_recognised, lines)

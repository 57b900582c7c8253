"""The line recognizer and the line finder. Both are convolutional, which is what a CPU runs fastest."""

from torch import Tensor, nn
from torch.nn import functional

from unshelve_core.strips import STRIP_HEIGHT

_WIDTH = 224


def _convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, size: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()
    )


class _Context(nn.Module):
    """Mixes each frame with its neighbours, channel by channel, then mixes the channels."""

    def __init__(self, reach: int) -> None:
        super().__init__()
        self.neighbours = nn.Conv2d(_WIDTH, _WIDTH, (1, 2 * reach + 1), padding=(0, reach), groups=_WIDTH, bias=False)
        self.norm = nn.BatchNorm2d(_WIDTH)
        self.expand = nn.Conv2d(_WIDTH, 2 * _WIDTH, 1)
        self.contract = nn.Conv2d(2 * _WIDTH, _WIDTH, 1)

    def forward(self, frames: Tensor) -> Tensor:
        mixed: Tensor = self.contract(self.expand(self.norm(self.neighbours(frames))).relu())
        return frames + mixed


class RecognizerNetwork(nn.Module):
    """Strips [lines, 1, STRIP_HEIGHT, width] to CTC logits [lines, width / 2, classes].

    Features come every four pixels, and each gives two frames, so that a narrow letter has room for its stacked marks.
    """

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            _convolution(1, 32, 2, size=5), _convolution(32, 48, 2), _convolution(48, 64, (2, 1)), _convolution(64, 64)
        )
        self.columns = _convolution(64 * STRIP_HEIGHT // 8, _WIDTH, size=1)
        self.context = nn.Sequential(*(_Context(reach) for reach in (2, 2, 3, 4, 7, 7)))
        self.frames = _convolution(_WIDTH, 256, size=1)
        self.classes = nn.Linear(128, classes)

    def forward(self, strips: Tensor) -> Tensor:
        logits: Tensor = self.classes(self.features(strips))
        return logits

    def features(self, strips: Tensor) -> Tensor:
        columns = self.columns(self.shapes(strips).flatten(1, 2).unsqueeze(2))  # [lines, _WIDTH, 1, width / 4]
        frames = self.frames(self.context(columns)).permute(0, 2, 3, 1)  # [lines, 1, width / 4, 256]
        features: Tensor = frames.reshape(strips.shape[0], -1, 128)
        return features


class FinderNetwork(nn.Module):
    """Pages [pages, 1, height, width], whose sides are multiples of 32, to the maps of `layout.maps`."""

    def __init__(self, maps: int) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(_convolution(1, 16, 2, size=5), _convolution(16, 32, 2), _convolution(32, 32)),
                nn.Sequential(_convolution(32, 64, 2), _convolution(64, 64)),
                nn.Sequential(_convolution(64, 80, 2), _convolution(80, 80)),
                nn.Sequential(_convolution(80, 96, 2), _convolution(96, 96), _convolution(96, 96)),
            ]
        )
        self.narrow = nn.ModuleList(nn.Conv2d(wide, narrow, 1) for wide, narrow in ((96, 80), (80, 64), (64, 32)))
        self.up = nn.ModuleList(_convolution(width, width) for width in (80, 64, 32))
        self.maps = nn.Sequential(nn.Conv2d(32, 4 * maps, 1), nn.PixelShuffle(2))

    def forward(self, pages: Tensor) -> Tensor:
        levels = []
        for down in self.down:
            pages = down(pages)
            levels.append(pages)
        features = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            features = up(functional.interpolate(narrow(features), scale_factor=2.0) + levels.pop())
        maps: Tensor = self.maps(features)
        return maps

"""The line reader: convolutions see the strokes, and attention lets the whole line settle each character."""

from torch import nn
from torch.nn import functional

from common.alphabet import CHARACTERS, HEIGHT

WIDTH = 128
HEADS = 4
BLOCKS = 3
CLASSES = len(CHARACTERS) + 1
# One token covers 4 columns and says two things, so that "ill" has room for its blanks.
COLUMNS_A_STEP = 2


class Strokes(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv2d(1, 24, 4, 2, 1)
        self.halve = nn.Conv2d(24, 56, 3, 2, 1)
        self.coarse = nn.Conv2d(56, 56, 3, 1, 1)
        self.flatten = nn.Conv2d(56, 96, 3, (2, 1), 1)
        self.token = nn.Conv2d(96, WIDTH, (HEIGHT // 8, 1))
        for layer in self.children():
            nn.init.kaiming_normal_(layer.weight)
            nn.init.zeros_(layer.bias)

    def forward(self, crops):
        x = self.halve(self.stem(crops).relu()).relu()
        x = self.flatten((x + self.coarse(x)).relu()).relu()
        return self.token(x).squeeze(2).transpose(1, 2)


class Block(nn.Module):
    def __init__(self, attends):
        super().__init__()
        # This is all that tells a token of its place, so a line may be of any length.
        self.near = nn.Conv2d(WIDTH, WIDTH, (1, 7), padding=(0, 3), groups=WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.widen = nn.Linear(WIDTH, 2 * WIDTH)
        self.narrow = nn.Linear(2 * WIDTH, WIDTH)
        self.attention = Attention() if attends else None

    def forward(self, x):
        x = x + self.near(x.transpose(1, 2).unsqueeze(2)).squeeze(2).transpose(1, 2)
        if self.attention:
            x = x + self.attention(x)
        return x + self.narrow(functional.gelu(self.widen(self.norm(x))))


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.ask = nn.Linear(WIDTH, 3 * WIDTH)
        self.answer = nn.Linear(WIDTH, WIDTH)

    def forward(self, x):
        lines = x.shape[0]
        parts = self.ask(self.norm(x)).view(lines, -1, 3 * HEADS, WIDTH // HEADS).transpose(1, 2).split(HEADS, 1)
        heard = functional.scaled_dot_product_attention(*parts, scale=(WIDTH // HEADS) ** -0.5)
        return self.answer(heard.transpose(1, 2).reshape(lines, -1, WIDTH))


class LineReader(nn.Module):
    def __init__(self):
        super().__init__()
        self.strokes = Strokes()
        self.blocks = nn.Sequential(*(Block(attends=index % 2 == 1) for index in range(BLOCKS)))
        self.norm = nn.LayerNorm(WIDTH)
        self.characters = nn.Linear(WIDTH, 2 * CLASSES)
        self.kind = nn.Linear(WIDTH, 3)

    def ends(self):
        return self.strokes.stem, self.characters, self.kind

    def forward(self, crops):
        """Takes ink from 0 to 1. Gives logits for the characters at each step, and for the kind of line."""
        x = self.norm(self.blocks(self.strokes(crops)))
        return self.characters(x).view(crops.shape[0], -1, CLASSES), self.kind(x.mean(1))

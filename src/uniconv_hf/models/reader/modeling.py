"""The reader labels each word with its clause's intent, its span's role and its column, and a message as consent.

Only the message and a word of context pass through the encoder. A column is the embedding of its label and of a few
cells, which the same encoder makes once for a table. So a turn's cost does not grow with the columns.

Shapes: B messages, W words, C columns, D the hidden size.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.batch import PAD
from uniconv_hf.models.encoder import MAX_EXCHANGE_TOKENS, EncoderLayer, FrozenEmbedding
from uniconv_hf.models.folder import ROW_SCALES, WEIGHTS, hub_options, reader_folder
from uniconv_hf.models.layers import Dropout, hide
from uniconv_hf.models.reader.config import ReaderConfig
from uniconv_hf.models.reader.processor import Columns
from uniconv_hf.reading import Hint, Intent, Kind

_COSINE_SCALE = 8.0
_IN_EIGHT_BITS = (".layers.", ".blocks.", "encoder.positions.")


@dataclass
class ReaderOutput(ModelOutput):
    intent_logits: Any = None  # [B, W, intents]
    role_logits: Any = None  # [B, W, roles]
    start_logits: Any = None  # [B, W]: whether a span begins here
    column_logits: Any = None  # [B, W, 1 + C]: the first stands for no column
    consent_logits: Any = None  # [B]


class ReaderEncoder(nn.Module):
    """A BERT whose word embeddings are frozen, and which is also told what the tables say of each word."""

    def __init__(self, config: ReaderConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.words = FrozenEmbedding(config.vocab_size, size)
        self.positions, self.types = nn.Embedding(MAX_EXCHANGE_TOKENS, size), nn.Embedding(2, size)
        self.hints = nn.Embedding(len(Hint), size)
        self.norm, self.dropout = nn.LayerNorm(size, 1e-12), Dropout(config.dropout)
        self.layers = nn.ModuleList(EncoderLayer(config, size) for _ in range(config.num_hidden_layers))

    def forward(self, ids: Tensor, types: Tensor, hints: Tensor) -> Tensor:
        """[B, tokens] -> [B, tokens, D], with zeros for padding."""
        return through(self.layers, self.begin(ids, types, hints), ids != PAD)

    def begin(self, ids: Tensor, types: Tensor, hints: Tensor) -> Tensor:
        """The input of the first layer, for one message or a batch."""
        positions = self.positions(torch.arange(ids.size(-1), device=ids.device))
        return self.dropout(self.norm(self.words(ids) + positions + self.types(types) + self.hints(hints)))


def through(layers: Iterable[nn.Module], hidden: Tensor, real: Tensor | None = None) -> Tensor:
    """BERT layers over a padded batch [B, tokens, D], or without `real` over one message [tokens, D]."""
    if real is None:
        return reduce(lambda own, layer: layer(own), layers, hidden)
    places, bias = real.flatten().nonzero()[:, 0], hide(real)[:, None, None]
    packed = reduce(lambda own, layer: layer(own, places, bias), layers, hidden[real])
    return packed.new_zeros(real.numel(), packed.size(1)).index_copy(0, places, packed).view(*real.shape, -1)


class ColumnLinker(nn.Module):
    """Scores a word against a column: by learned keys, by likeness of meaning, and by its neighbours' spelling."""

    def __init__(self, config: ReaderConfig) -> None:
        super().__init__()
        size, link = config.hidden_size, config.link_size
        self.describe, self.traits = nn.Linear(2 * size, link), nn.Embedding(4 * len(Kind), link)
        self.key, self.query = nn.Linear(link, link), nn.Linear(size, link)
        self.to_label, self.to_cells = nn.Linear(size, size), nn.Linear(size, size)
        self.neighbours, self.weights = nn.Linear(size, 2 * link), nn.Linear(size, 4)

    def forward(self, words: Tensor, real: Tensor, columns: Columns, overlap: Tensor) -> Tensor:
        """`overlap` [B, W, C] is how nearly each word is a word of each label."""
        described = self.describe(torch.cat([columns.labels, columns.cells], 2) * _COSINE_SCALE)
        keys = self.key(F.gelu(described + self.traits(columns.traits.clamp(min=0)) * _COSINE_SCALE))
        learned = self.query(words) @ keys.transpose(1, 2) * keys.size(2) ** -0.5
        by_label = F.normalize(words + self.to_label(words), dim=2) @ columns.labels.transpose(1, 2)
        by_cells = F.normalize(words + self.to_cells(words), dim=2) @ columns.cells.transpose(1, 2)
        asking, asked = self.neighbours(words).chunk(2, 2)
        by_neighbours = (asking @ asked.transpose(1, 2) * asked.size(2) ** -0.5 + hide(real)[:, None]).softmax(
            2
        ) @ overlap
        none, weights = self.weights(words).split([1, 3], 2)
        likeness = (torch.stack([by_label, by_cells, by_neighbours], 3) * (1 + weights[:, :, None])).sum(3)
        return torch.cat([none + 2, learned + _COSINE_SCALE * likeness + hide(columns.traits >= 0)[:, None]], 2)


class ReaderForUnderstanding(PreTrainedModel):
    config_class = ReaderConfig
    config: ReaderConfig

    def __init__(self, config: ReaderConfig) -> None:
        super().__init__(config)
        size = config.hidden_size
        self.encoder, self.linker = ReaderEncoder(config), ColumnLinker(config)
        self.intent, self.role, self.start = (nn.Linear(size, width) for width in (len(Intent), config.num_roles, 1))
        self.consent = nn.Sequential(nn.Linear(2 * size, config.link_size), nn.GELU(), nn.Linear(config.link_size, 1))
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear | nn.Embedding):
            init.normal_(module.weight, std=0.02)
        if isinstance(module, nn.Linear):
            init.zeros_(module.bias)

    def forward(
        self, input_ids: Any, token_type_ids: Any, hints: Any, token_words: Any, columns: Columns
    ) -> ReaderOutput:
        """Takes tensors or arrays. `token_words` has each token's word, or -1 outside the message, which has one."""
        tensor = partial(torch.as_tensor, device=self.device)
        tokens = self.encoder(tensor(input_ids), tensor(token_type_ids), tensor(hints))
        return self.label(tokens, tensor(input_ids), tensor(token_words), Columns(*map(tensor, vars(columns).values())))

    def label(self, tokens: Tensor, input_ids: Tensor, token_words: Tensor, columns: Columns) -> ReaderOutput:
        """All that follows the encoder."""
        numbers = torch.arange(token_words.max() + 1, device=tokens.device)  # type: ignore[call-overload]
        owns = (token_words[:, None] == numbers[:, None]).to(tokens.dtype)  # [B, W, tokens]
        real = owns.any(2)
        words = owns @ tokens / owns.sum(2, keepdim=True).clamp(min=1)
        spelt = F.normalize(owns @ self.encoder.words(input_ids), dim=2)
        labels = F.normalize(self.encoder.words(columns.label_ids), dim=3) * (columns.label_ids != PAD)[..., None]
        overlap = (spelt @ labels.flatten(1, 2).transpose(1, 2)).view(*spelt.shape[:2], *labels.shape[1:3]).amax(3)
        whole = torch.cat([tokens[:, 0], (words + hide(real)[..., None]).amax(1)], 1)
        return ReaderOutput(
            intent_logits=self.intent(words),
            role_logits=self.role(words),
            start_logits=self.start(words)[..., 0],
            column_logits=self.linker(words, real, columns, overlap),
            consent_logits=self.consent(whole)[:, 0],
        )

    def embed(self, ids: Any) -> Tensor:
        """Short phrases as unit vectors, which lie close where the phrases mean the same: [B, tokens] -> [B, D]"""
        ids = torch.as_tensor(ids, device=self.device)
        return self.pool(self.encoder(ids, torch.zeros_like(ids), torch.zeros_like(ids)))

    @staticmethod
    def pool(tokens: Tensor) -> Tensor:
        return F.normalize(tokens.sum(1), dim=1)

    def save_pretrained(self, save_directory: str | Path, **_: Any) -> None:  # type: ignore[override]
        """The layers' matrices are stored in eight bits with a scale for each row, which keeps the wheel small."""
        stored = {}
        for name, weight in self.state_dict().items():
            weight = weight.cpu()
            if name.endswith("weight") and weight.dim() == 2 and any(part in name for part in _IN_EIGHT_BITS):
                scales = stored[name + ROW_SCALES] = (weight.abs().amax(1, keepdim=True) / 127).clamp(min=1e-8)
                weight = (weight / scales).round().to(torch.int8)
            stored[name] = (
                weight.half() if name.startswith(("linker.", "parser.")) and weight.is_floating_point() else weight
            )
        self.config.save_pretrained(save_directory)
        save_file(stored, Path(save_directory) / WEIGHTS, {"format": "pt"})

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *_: Any, **options: Any) -> Self:
        folder = reader_folder(pretrained_model_name_or_path, **hub_options(options))
        config = cls.config_class.from_pretrained(folder)
        with torch.device("meta"):
            model = cls(config)
        try:
            stored = load_file(folder / WEIGHTS)
            weights = {
                name: stored[name].to(empty.dtype) * stored.get(name + ROW_SCALES, 1)
                for name, empty in model.state_dict().items()
            }
            model.load_state_dict(weights, assign=True)
        except (SafetensorError, KeyError, RuntimeError) as error:
            problem = str(error).splitlines()[0]
            raise UniConvError(f"The reader in {folder} is damaged ({problem}); copy the model again.") from None
        return model.eval()

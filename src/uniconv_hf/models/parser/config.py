"""The parser's sizes, beside the reader's."""

from uniconv_hf.models.folder import READER_FORMAT_VERSION, UNICONV_PARSER
from uniconv_hf.models.reader.config import ReaderConfig


class ParserConfig(ReaderConfig):
    model_type = UNICONV_PARSER

    format_version: int = READER_FORMAT_VERSION
    own_layers: int = 2
    """The parser has its own copies of this many of the encoder's last layers, and shares the others."""
    parser_size: int = 256
    parser_heads: int = 8
    parser_intermediate_size: int = 512
    linking_layers: int = 3
    decoder_layers: int = 2
    parser_dropout: float = 0.05
    confidence_weights: dict[str, float] | None = None
    """Those of the logistic model in understand/confidence.py, by feature."""
    sure_from: float = 0.5
    """The least confidence at which a reading is answered, and not offered as a choice."""

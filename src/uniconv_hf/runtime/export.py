"""Traces a model's steps into ONNX graphs. They name its weights and hold none, so one design needs one export.

python -m uniconv_hf.runtime.export MODEL_FOLDER FILE
"""

import io
import sys
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn

from uniconv_hf.models.folder import UNICONV, model_type
from uniconv_hf.models.layers import Attention, KeysValues
from uniconv_hf.models.parser.modeling import ParserForQueries
from uniconv_hf.runtime.bundle import CODES, SCALES, TURNED, ZERO, Traced, write_bundle
from uniconv_hf.runtime.parser_steps import parser_steps
from uniconv_hf.runtime.pytorch import TorchNetwork
from uniconv_hf.runtime.steps import Step, dialogue_steps

_OPSET = 20
_LEAST_FOR_INT8 = 128
"""A matrix with a shorter side gains nothing from eight bits."""
_WITH_OUTLIERS = ("key_value", "up", "down")
"""In a BERT, a few tokens bring these layers huge inputs. Scaling each token apart cuts the error to a third."""


class _Int8Product(torch.autograd.Function):
    """Only traced: ONNX Runtime rounds the input to eight bits, and multiplies whole numbers."""

    @staticmethod
    def forward(_: Any, input: Tensor, codes: Tensor, scales: Tensor, *bias: Tensor) -> Tensor:
        return nn.functional.linear(input, ((codes.float() - ZERO) * scales).T, *bias)

    @staticmethod
    def symbolic(graph: Any, input: Any, codes: Any, scales: Any, *bias: Any) -> Any:
        zero = graph.op("Constant", value_t=torch.tensor(ZERO, dtype=torch.uint8))
        product = graph.op("com.microsoft::DynamicQuantizeMatMul", input, codes, scales, zero, *bias)
        rows = (input.type().varyingSizes() or [None, None])[:-1]
        return product.setType(input.type().with_sizes([*rows, codes.type().sizes()[1]]))


class _Linear(nn.Module):
    """Stands in for a linear layer, with its matrix as ONNX Runtime multiplies it."""

    def __init__(self, linear: nn.Linear, name: str) -> None:
        super().__init__()
        self.bias, turned = linear.bias, linear.weight.detach().T
        self.is_int8 = (".layers." in name or ".blocks." in name) and min(turned.shape) >= _LEAST_FOR_INT8
        self.by_row = ".layers." in name and name.endswith(_WITH_OUTLIERS)
        forms = {CODES: turned.to(torch.uint8), SCALES: turned[0]} if self.is_int8 else {TURNED: turned}
        for form, weight in forms.items():
            self.register_buffer(form, weight.clone())

    def forward(self, input: Tensor) -> Tensor:
        if not self.is_int8:
            product = input @ getattr(self, TURNED)
            return product if self.bias is None else product + self.bias
        weight = getattr(self, CODES), getattr(self, SCALES)
        if not self.by_row:
            return _Int8Product.apply(input, *weight, self.bias)
        peaks = input.abs().amax(-1, keepdim=True) + 1e-6
        return _Int8Product.apply(input * peaks.reciprocal(), *weight) * peaks + self.bias


class _Attention(Attention):
    """The same sums in few operators. Their shapes are constants, as there is one dialogue or one query a beam."""

    def split(self, keys_values: Tensor) -> KeysValues:
        size = int(keys_values.size(2)) // 2 // self.heads
        if len(keys_values) == 1:
            both = keys_values.reshape(1, -1, 2 * self.heads, size).transpose(1, 2)
        else:
            both = keys_values.reshape(-1, 2 * self.heads, 1, size)
        keys, values = both.split([self.heads] * 2, 1)
        return keys, values

    def mix(self, queries: Tensor, memory: KeysValues, bias: Tensor | None, weigh: bool) -> tuple[Tensor, None]:
        (keys, values), size = memory, int(queries.size(2))
        heads, is_shared = self.heads, len(keys) == 1
        grouped = (
            queries.reshape(1, -1, heads, size // heads).transpose(1, 2)
            if is_shared
            else queries.reshape(-1, heads, 1, size // heads)
        )
        scores = grouped @ keys.transpose(2, 3) * (size // heads) ** -0.5
        mixed = (scores if bias is None else scores + bias).softmax(3) @ values
        mixed = mixed.transpose(1, 2) if is_shared else mixed
        return mixed.reshape((1, -1, size) if len(queries) == 1 else (-1, 1, size)), None


class _Module(nn.Module):
    def __init__(self, model: nn.Module, step: Step) -> None:
        super().__init__()
        self.model, self.step = model, step

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.step.run(self.model, dict(zip(self.step.example, tensors, strict=True))).values())


@torch.no_grad()
def export(folder: Path, file: Path) -> None:
    model: Any
    if model_type(folder) == UNICONV:
        network = TorchNetwork.load(folder, dtype=torch.float32)
        model, steps = network.model, list(dialogue_steps(network.model, network.inputs))
    else:
        model = ParserForQueries.from_pretrained(folder)
        steps = list(parser_steps(model))
    for name, module in list(model.named_modules()):
        if isinstance(module, Attention):
            module.__class__ = _Attention
        elif isinstance(module, nn.Linear):
            model.set_submodule(name, _Linear(module, name))
    write_bundle(file, folder, {step.name: _trace(model, step) for step in steps})


def _trace(model: nn.Module, step: Step) -> Traced:
    outputs, written = list(step.run(model, step.example)), io.BytesIO()
    axes = {
        name: {
            axis: f"{name}:{axis}" for axis in next((a for s, a in step.free_axes.items() if name.startswith(s)), ())
        }
        for name in step.example
    }
    with warnings.catch_warnings(action="ignore"):  # Of what is constant for one conversation, such as len(batch).
        torch.onnx.export(
            _Module(model, step).eval(),
            tuple(step.example.values()),
            written,  # type: ignore[arg-type]
            input_names=list(step.example),
            output_names=[f"new.{name}" for name in outputs],
            dynamic_axes=axes,
            opset_version=_OPSET,
            export_params=False,
            keep_initializers_as_inputs=True,  # Or weights that happen to be equal are merged.
            do_constant_folding=False,
            dynamo=False,  # The tracer takes seconds, where the newer exporter takes minutes.
        )
    exported = onnx.load_from_string(written.getvalue())
    graph, weights = exported.graph, {}
    for given in [given for given in graph.input if given.name.startswith("model.")]:
        kind = given.type.tensor_type
        weights[given.name] = [axis.dim_value for axis in kind.shape.dim]
        if given.name.endswith("words.codes"):  # It stays an input, so that all graphs share one copy.
            continue
        tensor = graph.initializer.add(
            name=given.name, data_type=kind.elem_type, dims=weights[given.name], raw_data=b""
        )
        set_external_data(tensor, "weights")
        tensor.ClearField("raw_data")
        graph.input.remove(given)
    for node in graph.node:
        node.ClearField("name")
    return Traced(exported.SerializeToString(), weights, [given.name for given in graph.input], outputs)


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))

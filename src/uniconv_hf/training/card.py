"""A trained folder's model card and the plot of its curves, written from its run."""

import logging
from importlib.metadata import version
from pathlib import Path

from huggingface_hub import EvalResult, ModelCardData

from uniconv_hf.models.architectures import CSG
from uniconv_hf.models.folder import CARD, CURVES, pretrained_path
from uniconv_hf.training.plan import Plan
from uniconv_hf.training.progress import Progress

logger = logging.getLogger(__name__)

_MULTIWOZ = "MultiWOZ (Budzianowski et al. 2018) is under the MIT licence, and its labels are its authors' work."
_UNCHECKED = (
    "Replies straight from `generate()` are unchecked templates: only the package's `Agent` holds them to a database."
)
_AGENT = """from uniconv_hf import Agent

chat = Agent.from_pretrained(MODEL).conversation()
print(chat.say("Hello").reply)"""
_NETWORK = """import uniconv_hf
from transformers import AutoModel, AutoProcessor

model, processor = AutoModel.from_pretrained(MODEL), AutoProcessor.from_pretrained(MODEL)
inputs = processor([{"role": "user", "content": "Hello"}]%s)
print(processor.decode(model.generate(**inputs%s)))"""
_CARD = """---
{header}
---

# uniconv-{plan.preset}

A model for the package uniconv-hf {version}, with the task `{task}`. Its domains: {domains}.

## Validation

{validation}

## Usage

With the package installed, and `MODEL` as this folder's path or Hub id:

```python
{usage}
```

## Training

It was trained on {plan.dialogues:,} dialogues of {data}, with the preset `{plan.preset}`{origin}.
The run took {progress.step:,} steps, {progress.epochs_done:.2f} epochs and {minutes:.1f} minutes.
These weights are those of step {kept:,.0f}.

```json
{settings}
```
{curves}
## Licences

The package is under Apache 2.0. The weights are also bound by the terms of {terms}.{credit}

## Limits

It reads English, knows only the domains above, and can misunderstand. Its vocabularies hold words of its training
data. {replies}

## Citation

{citation}"""
CITATION = """The package implements two papers. Each link searches for one by its title:
[UniConv](https://scholar.google.com/scholar?q=UniConv+A+Unified+Conversational+Neural+Architecture) and
[CSG](https://scholar.google.com/scholar?q=Context-Sensitive+Generation+Network+Unknown+Slot+Values).
CSG's authors have [their own code](https://github.com/yangpuhai/CSG).

```bibtex
@misc{le2020uniconv,
  title = {{UniConv}: A Unified Conversational Neural Architecture for Multi-domain Task-oriented Dialogues},
  author = {Le, Hung and Sahoo, Doyen and Liu, Chenghao and Chen, Nancy F. and Hoi, Steven C. H.},
  year = {2020}
}

@misc{yang2020csg,
  title = {Context-Sensitive Generation Network for Handing Unknown Slot Values in Dialogue State Tracking},
  author = {Yang, Puhai and Huang, Heyan and Mao, Xian-Ling},
  year = {2020}
}
```
"""


def write_card(folder: Path, plan: Plan, progress: Progress, domains: list[str]) -> None:
    """The figures are those of the validation whose model was kept."""
    scores = {name: value for name, value in progress.kept.items() if name in ("loss", "joint_goal_accuracy")}
    task, encoder = plan.model.get("task", "end_to_end"), plan.model.get("pretrained_encoder")
    task = "dst" if plan.model_type == CSG else task
    encoder = Path(encoder).name if encoder and Path(encoder).exists() else encoder  # A card names no local path.
    data = plan.data_name + (f" ({plan.data_config})" if plan.data_config else "")
    header = ModelCardData(
        language="en",
        library_name="transformers",
        tags=["uniconv", "task-oriented-dialogue", "dialogue-state-tracking"],
        model_name=f"uniconv-{plan.preset}",
        eval_results=[
            EvalResult(
                "task-oriented-dialogue", plan.data_name, data, name, round(value, 3), dataset_split="validation"
            )
            for name, value in scores.items()
        ]
        or None,
    )
    given = (", state={}", ", lookup=lambda state: {}") if task == "context_to_text" else ("", "")
    origin = (
        "the packaged model" if plan.init == str(pretrained_path().resolve()) else f"`{Path(plan.init or '').name}`"
    )
    terms = ["the training data", *[f"the encoder `{encoder}`"] * bool(encoder), *[origin] * bool(plan.init)]
    validation = [
        f"The network alone, without the agent's reader and rules, on {plan.validation_dialogues:,} dialogues:\n",
        "| Metric | Value |\n| --- | --- |",
        *(f"| `{name}` | {value:.2f} |" for name, value in scores.items()),
    ]
    text = _CARD.format(
        header=header.to_yaml(),
        version=version("uniconv-hf"),
        plan=plan,
        progress=progress,
        task=task,
        domains=", ".join(domains),
        usage=_AGENT if task == "end_to_end" else _NETWORK % given,
        data=data,
        origin=f", starting from {origin}" if plan.init else "",
        minutes=progress.seconds / 60,
        kept=progress.kept.get("step", 0),
        settings=plan.settings.model_dump_json(indent=2),
        curves=f"\n![Training curves]({CURVES})\n" if _plot(folder / CURVES, progress) else "",
        validation="\n".join(validation) if scores else "The data has no validation split.",
        replies="It only tracks states, and gives no reply." if task == "dst" else _UNCHECKED,
        terms=" and of ".join(terms),
        citation=CITATION,
        credit=f"\n{_MULTIWOZ}" if "multiwoz" in plan.data_name.lower() else "",
    )
    (folder / CARD).write_text(text, encoding="utf-8")


def _plot(file: Path, progress: Progress) -> bool:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        logger.info("Matplotlib is not installed, so the curves are not plotted.")
        return False
    panels = {"Loss": {"training_loss": "training", "loss": "validation"}}
    if any("joint_goal_accuracy" in entry for entry in progress.history):
        panels["Joint goal accuracy"] = {"joint_goal_accuracy": "validation"}
    figure = Figure(figsize=(4.5 * len(panels), 3.2))
    for axes, (title, curves) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
        for name, label in curves.items():
            points = [(entry["epoch"], entry[name]) for entry in progress.history if name in entry]
            points = points[len(points) > 5 and name == "training_loss" :]  # The first step would flatten the rest.
            axes.plot([epoch for epoch, _ in points], [value for _, value in points], marker=".", label=label)
        axes.set(title=title, xlabel="Epoch")
        axes.legend()
    figure.subplots_adjust(bottom=0.16)
    figure.savefig(file, dpi=100)
    return True

"""The network alone, without the agent: a state, acts and delexicalised replies."""

from uniconv_hf import Database, UniConvForDialogue, UniConvProcessor, pretrained_path

path = pretrained_path()
database = Database.open(path / "tables")
model, processor = UniConvForDialogue.from_pretrained(path), UniConvProcessor.from_pretrained(path)

inputs = processor([{"role": "user", "content": "A cheap hotel, please."}], previous_state={})
output = model.generate(**inputs, lookup=database.counts)
print(processor.decode(output))

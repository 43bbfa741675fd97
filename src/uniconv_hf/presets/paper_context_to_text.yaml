# The UniConv paper's generator, given true states (its Table 3).
# The defaults of the config and of the training settings are the paper's.
model:
  task: context_to_text

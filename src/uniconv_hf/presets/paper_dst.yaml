# The UniConv paper's state tracker (its Table 2).
# The defaults of the config and of the training settings are the paper's.
model:
  task: dst

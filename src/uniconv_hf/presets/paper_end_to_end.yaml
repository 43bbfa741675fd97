# The UniConv paper's end-to-end model (its Table 4). Start it from a trained paper_dst with --init.
# The defaults of the config and of the training settings are the paper's.
model:
  task: end_to_end

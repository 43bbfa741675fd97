# accelerate launch --config_file examples/multi_gpu.yaml examples/train.py --data multiwoz21 --output runs/mine
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2 # One for each GPU.
gpu_ids: all
mixed_precision: bf16
use_cpu: false

self-hosted-runner:
  labels: [intel-gpu, nvidia-gpu]

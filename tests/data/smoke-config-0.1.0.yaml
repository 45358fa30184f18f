preset: smoke
output: results
papers:
- fcm
- instructions
seeds:
- 0
one_seed: []
device: auto
tower:
  backend: built-in
  build: null
  frame_size: 84
  light_by: room
  dense_reward: true
unity:
  images: null
  test_images: null
  python: .venv-unity/bin/python
  launcher: ''
  players: 8
  timeout: 120.0
network:
  input: contrast
  batch_size: 256
agent_steps:
  curious: 1024
  explorer: 1024
  rewarded: 1024
  rewarded_curious: 1024
ppo:
  worlds: 16
  steps_per_update: 16
  learning_rate: 0.0006
  anneal: true
  gamma: 0.99
  gae_lambda: 0.85
  clip: 0.2
  entropy_weight: 0.01
  patience: 100
  value_weight: 0.5
  max_gradient_norm: 0.5
curiosity:
  reward: released
  strength: 1.0
explorer:
  reward: novelty
  slow_features: 2
  first_radius: 0.25
  radius: 0.45
  memory: 20
  forward: true
  clock: 1.0
  foresight: 5.0
  advantage_floor: 0.05
  wanderers: 0.3
  warm_up: 0.3
sparse:
- explorer
sparsity:
  penalty: 0.3
  sharpness: 6.0
  warm_up: 0.3
collect:
  frames: 512
  frames_per_class: 10
  start_anywhere: true
autoencoder:
  epochs: 2
  learning_rate: 0.001
  anneal: true
classifier:
  epochs: 2
  learning_rate: 0.001
  anneal: true
variants:
  autoencoder-sparse:
    sparse:
    - autoencoder
  classifier-sparse: null
  explorer-floor-light:
    tower:
      light_by: floor
test_set:
  frames_per_concept: 40
  seed: 0
test_run:
  frames: 200
  episodes: 3
  seed: 0
concepts:
  shots: 5
  pairs: 10
  threshold: 0.2
  fixed_activity: 0.5
  sweeps:
    shots:
    - 1
    - 5
    - 10
    pairs:
    - 1
    - 2
    - 10
    threshold:
    - 0.0
    - 0.1
    - 0.2
    - 0.5
    - 1.0
  trials: 50
  resamples: 5
  permutations: 39
  trials_per_resample: 4
  seed: 0
protocol:
  published: authors
  tower: held-out
projection:
  frames: 200
  perplexity: 30.0
instructions:
  participants: 20
  folds: 2
  episodes: 10
  learners: []
  seed: 0
rnn:
  presentations: 10
  narrowest: 100
  seeds:
  - 0
  - 1
  control:
    updates: 3
    batch: 16
    seeds: 1
experiment:
  export: null
figures:
  dpi: 70
  font_size: 9.0

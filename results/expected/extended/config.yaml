preset: extended
output: results
store: results/store
papers:
- fcm
- instructions
figures:
  dpi: 120
  font_size: 9.0
seeds:
- 5
- 6
- 7
one_seed:
- rewarded-curious
- explorer-floor-light
- explorer-curiosity
- explorer-raw
- explorer-dense
- explorer-no-foresight
- explorer-no-wanderers
- explorer-paper-ppo
- explorer-any-direction
- explorer-no-clock
- autoencoder-long
- classifier-sparse
device: auto
world: tower
objectives: {}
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
  curious: 600000
  explorer: 500000
  rewarded: 900000
  rewarded_curious: 600000
ppo:
  worlds: 64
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
sparse:
- explorer
sparsity:
  penalty: 0.3
  sharpness: 6.0
  warm_up: 0.3
collect:
  frames: 35000
  frames_per_class: 1000
  start_anywhere: true
variants:
  autoencoder-sparse:
    sparse:
    - autoencoder
  classifier-sparse:
    sparse:
    - classifier
  explorer-floor-light:
    tower:
      light_by: floor
  explorer-curiosity:
    explorer:
      reward: curiosity
  explorer-raw:
    network:
      input: raw
  explorer-dense:
    sparse: []
  explorer-any-direction:
    explorer:
      forward: false
  explorer-no-clock:
    explorer:
      clock: 0
  explorer-no-foresight:
    explorer:
      foresight: 0
  explorer-no-wanderers:
    explorer:
      wanderers: 0
  explorer-paper-ppo:
    explorer:
      advantage_floor: 0
    ppo:
      learning_rate: 0.0001
      anneal: false
      gamma: 0.999
      gae_lambda: 0.9
      entropy_weight: 0.005
      max_gradient_norm: null
      patience: null
  autoencoder-long:
    autoencoder:
      epochs: 20
test_set:
  frames_per_concept: 250
  seed: 0
test_run:
  frames: 8400
  episodes: 64
  seed: 0
concepts:
  method: fcm
  shots: 5
  pairs: 10
  order: 2
  threshold: 0.2
  activity: paper
  fixed_activity: 0.5
  sweeps:
    shots:
    - 1
    - 2
    - 3
    - 4
    - 5
    - 10
    - 15
    - 20
    - 50
    pairs:
    - 1
    - 2
    - 3
    - 4
    - 5
    - 10
    - 15
    - 20
    threshold:
    - 0.0
    - 0.05
    - 0.1
    - 0.15
    - 0.2
    - 0.25
    - 0.3
    - 0.35
    - 0.4
    - 0.45
    - 0.5
    - 0.55
    - 0.6
    - 0.65
    - 0.7
    - 0.75
    - 0.8
    - 0.85
    - 0.9
    - 0.95
    - 1.0
  trials: 1000
  resamples: 100
  permutations: 199
  trials_per_resample: 40
  seed: 0
protocol:
  published: authors
  tower: held-out
projection:
  frames: 3000
  perplexity: 30.0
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
autoencoder:
  epochs: 10
  learning_rate: 0.001
  anneal: true
classifier:
  epochs: 12
  learning_rate: 0.001
  anneal: true
instructions:
  participants: 2000
  folds: 10
  episodes: 1000
  learners: []
  seed: 0
rnn:
  presentations: 10000
  narrowest: 3
  seeds:
  - 0
  - 1
  - 2
  - 3
  - 4
  control:
    updates: 1500
    batch: 16
    seeds: 5
  repeat:
    lstm:
    - 25
    - 50
    - 100
    attention: []
    seeds: 20
experiment:
  export: null

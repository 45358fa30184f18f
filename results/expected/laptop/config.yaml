preset: laptop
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
one_seed: []
left_out:
- replay-explorer
- replay-random
- autoencoder-sparse
- classifier-sparse
extra_seeds: {}
device: auto
agent_cores: 1
world: tower
objectives: {}
frozen: {}
tower:
  backend: built-in
  build: null
  frame_size: 84
  light_by: room
  dense_reward: true
  colours: usual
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
  explorer: 600000
  rewarded: 900000
  rewarded_curious: 0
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
  clip_value: false
  schedule: null
agent_ppo:
  curious:
    clip_value: true
  rewarded_curious:
    clip_value: true
  explorer:
    learning_rate: 0.001
    gamma: 0.97
    entropy_weight: 0.005
    patience: 60
legs:
  agents: []
  longest: 1000000
  first_seed_steps: {}
  go_on_from: null
sparse:
- explorer
- replay-explorer
- replay-random
- contrastive
sparsity:
  penalty: 0.0
  sharpness: 1000.0
  warm_up: 0.3
collect:
  frames: 35000
  frames_per_class: 1000
  start_anywhere: true
variants:
  autoencoder-sparse:
    sparse:
    - autoencoder
    sparsity:
      penalty: 0.3
      sharpness: 6
  classifier-sparse:
    sparse:
    - classifier
    sparsity:
      penalty: 0.3
      sharpness: 6
fair_test:
  explorer: only
  replay-explorer: only
  replay-random: only
  contrastive: only
  autoencoder: also
  autoencoder-sparse: only
when_shuffled:
  explorer:
    vanishing_reward: 0
  contrastive:
    colour_jitter: 1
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
  vector: normalised
  strength: 1.0
  features: 64
explorer:
  hidden: []
  vanishing: true
  vanishing_reward: 0.1
  horizon: 32
  remembered_steps: 32000
  foresight: 1.0
  dropout: 0.5
  positive_heads: true
  imitation: 1.0
  forward: true
  wanderers: 0.7
both_rewards:
  strength: 0.01
  features: 128
autoencoder:
  epochs: 10
  learning_rate: 0.001
  anneal: true
classifier:
  epochs: 12
  learning_rate: 0.001
  anneal: true
contrastive:
  most_steps_apart: 3
  smallest_crop: 0.7
  colour_jitter: 0.1
  temperature: 0.2
  remembered_steps: 32000
  learning_rate: 0.001
instructions:
  participants: 1000
  folds: 10
  episodes: 1000
  learners: []
  meta_participants: 100
  language_models: []
  language_model_participants: 20
  seed: 0
meta:
  width: 96
  encoder_layers: 5
  decoder_layers: 4
  batch: 32
  updates: 16000
  biased_updates: 1500
  learning_rate: 0.0015
  facts_weight: 1.0
  seed: 0
  device: auto
  cores: 1
rnn:
  presentations: 1000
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
    seeds: 1
  repeat:
    lstm: []
    attention: []
    seeds: 20
experiment:
  export: null

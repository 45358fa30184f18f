# Every setting, at its value for the `laptop` preset. The preset's file in workflow/presets/
# overrides this file, and `snakemake --config 'ppo={gamma: 0.95}'` overrides both.
# workflow/presets/paper.yaml has the paper's values; the report lists each departure from them.

preset: laptop # smoke, laptop, extended, long or paper
output: results # a run writes to <output>/<preset>/
store: results/store # the trained networks, which all presets and output folders share
papers: [fcm, instructions] # fast concept mapping, compositional instructions, or both
cores: all # that `dvc repro` and `dvc exp run` let Snakemake use, or a number
device: auto # of the tower's networks in training: cpu, cuda, or auto for cuda when there is one
agent_cores: 1 # for each agent in training. More help when cores would idle, or to keep a GPU fed

# Fast concept mapping

seeds: [5] # one network of each kind is trained for each seed
one_seed: [] # but these networks and variants only for the first
extra_seeds: {} # and these agents for more, as in {explorer: [8, 9]}
# These networks and variants are not trained.
left_out: [replay-explorer, replay-random, autoencoder-sparse, classifier-sparse]
world: tower # or module:name of your own; see docs/add-a-world.md
objectives: {} # your own ways to train, as name: module; see docs/add-an-objective.md
frozen: {} # finished encoders to score too, as in {dino: "hf:facebook/dinov2-small"}; see there too

tower:
  backend: built-in # or unity, the real Obstacle Tower: see docs/unity.md
  build: null # Unity's player, such as ObstacleTower/obstacletower.x86_64
  frame_size: 84 # 84 or 168; in Unity, the player decides this and the light
  colours: usual # or shuffled, in which each floor deals the colours of its things at random
  light_by: room # or floor, as in Unity's tower
  dense_reward: true # 0.1 for a key or an opened door, beside 1 for a floor

unity: # for that backend only. Changing the last four reruns nothing
  images: null # a folder of labelled images, for the classifier
  test_images: null # another; null takes the test set out of the first
  python: .venv-unity/bin/python # which `make unity` sets up
  launcher: "" # goes before the command of each job that plays, such as xvfb-run -a
  players: 8 # at once, to collect and to test; training starts ppo.worlds of them
  timeout: 120 # seconds of silence after which a player is replaced

network: # shared by the agents, the autoencoder, the classifier and the untrained control
  input: contrast # raw is 0..1; contrast is 2 * (channel / its mean over the frame - 1)
  batch_size: 256

agent_steps: # how long each agent trains
  curious: 600_000 # the paper's agent: curiosity is its only reward
  explorer: 600_000 # our variant, which gets no reward from the game either; 0 leaves it out
  rewarded: 900_000 # the game's reward; it collects the training frames
  rewarded_curious: 0 # both rewards; 0 leaves this agent out

ppo: # one epoch an update
  worlds: 64
  steps_per_update: 16 # for each world
  learning_rate: 6.0e-4
  anneal: true # the rate falls in a straight line to 0
  gamma: 0.99
  gae_lambda: 0.85
  clip: 0.2
  entropy_weight: 0.01
  value_weight: 0.5
  max_gradient_norm: 0.5 # null for no clipping
  patience: 100 # steps with no reward, after which a world starts over; null for never
  clip_value: false # the value loss gains nothing from a value that moves by more than `clip`
  # In place of `anneal`: over `steps`, the rate falls to 0, and `clip` and `entropy_weight` to these.
  schedule: null # as in {steps: 500_000_000, clip: 0.1, entropy_weight: 1.0e-5}

agent_ppo: # what differs from `ppo` for one agent. What watches the explorer's play gets the explorer's
  curious: {clip_value: true}
  rewarded_curious: {clip_value: true}
  explorer: {learning_rate: 1.0e-3, gamma: 0.97, entropy_weight: 0.005, patience: 60}

curiosity:
  # released: the forward error, clipped to 0..1, as in the authors' released model
  # text: 0.8 * inverse loss + 0.2 * forward loss, as the paper says
  # constant: a control, which pays `strength` for every step, and so only for staying in the game
  reward: released
  vector: normalised # how the module reads the vector: raw, normalised or none
  strength: 1
  features: 64 # that it makes of the frame, and of the vector

both_rewards: {strength: 0.01, features: 128} # the curiosity of the agent that has both

explorer: # and its twins; docs/explorer.md explains each part
  hidden: [] # the numbers of the vector that it does not get, such as [floor], or all
  vanishing: true # it is an event too when much of its view vanishes
  vanishing_reward: 0.1 # what that pays, but see `when_shuffled`. An event in its vector pays 1
  horizon: 32 # it foresees the next event within so many steps
  remembered_steps: 32_000
  foresight: 1 # the weight of that loss
  dropout: 0.5 # the share of the code that foresight must do without
  positive_heads: true # foresight's weights cannot be negative
  imitation: 1 # the weight of the loss that makes it repeat what led to a reward
  forward: true # a new policy mostly walks forward
  wanderers: 0.7 # the share of worlds that start on any floor

contrastive: # a control that watches the explorer's play
  most_steps_apart: 3 # the two frames of a pair
  smallest_crop: 0.7 # as a share of the frame's side
  colour_jitter: 0.1 # 1 allows any hue; see `when_shuffled`
  temperature: 0.2
  remembered_steps: 32_000 # it draws its pairs from the latest so many
  learning_rate: 1.0e-3

legs: # for long trainings; docs/long.md explains them
  agents: [] # the agents and variants that train in legs
  longest: 1_000_000 # steps in a leg. The first legs are shorter
  first_seed_steps: {} # agents whose first seed trains on past agent_steps, as in {curious: 30_000_000}
  go_on_from: null # a run or its record, whose legs are not trained again

sparse: [explorer, replay-explorer, replay-random, contrastive] # the kinds that get the next section
sparsity:
  penalty: 0 # times the share of the code's units that are on; it needs a sharpness below about 20
  sharpness: 1000 # the code is swish(sharpness * x) / sharpness: 1 is the paper's, and this a ReLU
  warm_up: 0.3 # the share of training over which the penalty rises from 0

collect: # the training frames of the autoencoder and the classifier
  frames: 35_000
  frames_per_class: 1000 # at least
  start_anywhere: true # in any room of a floor; false starts at its entrance

autoencoder:
  epochs: 10
  learning_rate: 1.0e-3
  anneal: true

classifier:
  epochs: 12
  learning_rate: 1.0e-3
  anneal: true

# More networks: a kind and a suffix, and the settings above that change for it. null drops one.
variants:
  autoencoder-sparse: {sparse: [autoencoder], sparsity: {penalty: 0.3, sharpness: 6}}
  classifier-sparse: {sparse: [classifier], sparsity: {penalty: 0.3, sharpness: 6}}

# The networks and variants that train in the shuffled tower: `also`, `only`, or null for neither.
# In Unity or your own world, those marked `only` train in that world, unless they learn from play.
fair_test:
  explorer: only
  replay-explorer: only
  replay-random: only
  contrastive: only
  autoencoder: also
  autoencoder-sparse: only

when_shuffled: # what differs in that tower: one setting each, as tuning found
  explorer: {vanishing_reward: 0}
  contrastive: {colour_jitter: 1}

test_set: # labelled frames from towers that no training sees
  frames_per_concept: 250 # and as many matched negatives
  seed: 0

test_run: # each agent's own episodes in such towers
  episodes: 64
  frames: 8400 # sampled from them, for sparsity and t-SNE
  seed: 0

concepts: # the read-out; docs/concepts.md explains these settings
  method: fcm # or prototype, neighbours, svm or logistic
  shots: 5 # examples of a concept
  pairs: 10 # patterns in a concept, which the paper calls the pattern complexity
  order: 2 # units in a pattern: 1, 2 or 3
  threshold: 0.2 # the evidence from which a concept is present; null leaves it to the activity rule
  activity: paper # when a unit is active: paper, tails, or fixed for above the next value
  fixed_activity: 0.5 # the one activity threshold that the adaptive ones are compared with
  sweeps: # one setting at a time
    shots: [1, 2, 3, 4, 5, 10, 15, 20, 50]
    pairs: [1, 2, 3, 4, 5, 10, 15, 20]
    threshold: [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5,
                0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1]
  trials: 1000 # the sweeps of pairs and threshold get ten times as many
  resamples: 100 # for the intervals
  permutations: 199 # for the tests against chance
  trials_per_resample: 40 # and for each permutation; ten times as many at the usual shots
  seed: 0

# authors: examples are drawn with replacement and stay in the test. held-out: they are never tested.
protocol:
  published: authors
  tower: held-out

projection: # t-SNE
  frames: 3000 # at most
  perplexity: 30

# Compositional instructions

instructions:
  participants: 1000 # simulated, for each learner
  folds: 10 # of items and participants, for whatever is fitted to people
  episodes: 1000 # random ones, for the `rules` learner
  learners: [] # your own, as module:name, to stand beside ours in the report
  meta_participants: 100 # simulated, for each of the two meta-learners
  language_models: [] # names on Hugging Face, or folders; each gets the paper's words and fresh ones
  language_model_participants: 20 # simulated, each with the study items in another order
  seed: 0

meta: # only for the target `meta_learners`. These gave the weights that come with the package
  width: 96
  encoder_layers: 5
  decoder_layers: 4
  batch: 32 # episodes
  updates: 16_000
  biased_updates: 1500 # more, for `meta-biased`
  learning_rate: 1.5e-3
  facts_weight: 1 # of the loss that teaches each word's summary its meaning
  seed: 0
  device: auto # as `device` above
  cores: 1 # any more draw the episodes, which keeps a GPU fed

rnn:
  presentations: 1000 # of a study item, one an update
  narrowest: 3 # each architecture's width is halved down to this
  seeds: [0, 1, 2, 3, 4]
  control: # the full-size networks, on a large training set from the same grammar
    updates: 1500
    batch: 16
    seeds: 1 # the first so many
  repeat: {lstm: [], attention: [], seeds: 20} # widths to train again, on so many fresh seeds

experiment:
  export: null # the CSV from `fastmapping experiment export`, to add your participants to the report

# Both papers

figures:
  dpi: 120
  font_size: 9

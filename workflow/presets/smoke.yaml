# For tests: every rule, at a size where the retrained numbers mean nothing.
seeds: [0]
left_out: []
agent_steps: {curious: 1024, explorer: 1024, rewarded: 1024, rewarded_curious: 1024}
ppo: {worlds: 16, steps_per_update: 16}
explorer: {remembered_steps: 512}
contrastive: {remembered_steps: 512}
collect: {frames: 512, frames_per_class: 10}
autoencoder: {epochs: 2}
classifier: {epochs: 2}
variants: {classifier-sparse: null, explorer-floor-light: {tower: {light_by: floor}}}
fair_test: {explorer: also, autoencoder-sparse: also}
test_set: {frames_per_concept: 40}
test_run: {episodes: 3, frames: 200}
concepts:
  sweeps: {shots: [1, 5, 10]}
  trials: 100
  resamples: 5
  permutations: 39
  trials_per_resample: 4
projection: {frames: 200}
instructions: {participants: 20, folds: 2, episodes: 10, meta_participants: 2}
rnn: {presentations: 10, narrowest: 100, seeds: [0, 1], control: {updates: 3},
      repeat: {lstm: [6], seeds: 3}}
figures: {dpi: 70}

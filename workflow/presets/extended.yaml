# As laptop, with more seeds and steps, every reward, all the controls, the explorer's ablations, and
# RNNs at full length.
seeds: [5, 6, 7]
extra_seeds: {explorer: [8, 9]}
left_out: []
agent_steps: {explorer: 1_000_000, rewarded_curious: 600_000}
variants:
  explorer-floor-light: {tower: {light_by: floor}}
  explorer-no-floor: {explorer: {hidden: [floor]}}
  explorer-pixels: {explorer: {hidden: all, vanishing_reward: 1}}
  autoencoder-long: {autoencoder: {epochs: 20}}
fair_test: {contrastive: also, explorer-no-floor: only, explorer-pixels: only}
one_seed: [rewarded-curious, autoencoder-long, classifier-sparse]
instructions: {participants: 2000}
rnn:
  presentations: 10_000
  control: {seeds: 5}
  repeat: {lstm: [25, 50, 100]} # the widths that get any test item right on the first five seeds

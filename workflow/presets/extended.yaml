# As laptop, with three seeds, every reward, the explorer's ablations, and RNNs at full length.
seeds: [5, 6, 7]
agent_steps: {rewarded_curious: 600_000}
variants:
  explorer-floor-light: {tower: {light_by: floor}}
  # Each departure from the paper, removed in turn.
  explorer-curiosity: {explorer: {reward: curiosity}}
  explorer-raw: {network: {input: raw}}
  explorer-dense: {sparse: []}
  explorer-any-direction: {explorer: {forward: false}}
  explorer-no-clock: {explorer: {clock: 0}}
  explorer-no-foresight: {explorer: {foresight: 0}}
  explorer-no-wanderers: {explorer: {wanderers: 0}}
  explorer-paper-ppo:
    explorer: {advantage_floor: 0}
    ppo: {learning_rate: 1.0e-4, anneal: false, gamma: 0.999, gae_lambda: 0.9,
          entropy_weight: 5.0e-3, max_gradient_norm: null, patience: null}
  autoencoder-long: {autoencoder: {epochs: 20}}
one_seed: [rewarded-curious, explorer-floor-light, explorer-curiosity, explorer-raw,
           explorer-dense, explorer-no-foresight, explorer-no-wanderers, explorer-paper-ppo,
           explorer-any-direction, explorer-no-clock, autoencoder-long, classifier-sparse]
instructions: {participants: 2000}
rnn:
  presentations: 10_000
  control: {seeds: 5}
  repeat: {lstm: [25, 50, 100]} # the widths that get any test item right on the first five seeds

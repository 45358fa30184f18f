# As laptop, with more seeds, a longer explorer, every reward, all the controls, the explorer's ablations, and
# RNNs at full length.
seeds: [5, 6, 7]
extra_seeds: {explorer: [8, 9]}
left_out: []
agent_steps: {explorer: 1_000_000, rewarded_curious: 600_000}
variants:
  explorer-floor-light: {tower: {light_by: floor}}
  autoencoder-long: {autoencoder: {epochs: 20}}
  # The rest are compared with explorer-short, and are as short to save time.
  explorer-short: &short {agent_steps: {explorer: 600_000}}
  explorer-no-floor: {<<: *short, explorer: {hidden: [floor]}}
  explorer-pixels: {<<: *short, explorer: {hidden: all, vanishing_reward: 1}}
  explorer-dense: {<<: *short, sparse: []}
  explorer-no-foresight: {<<: *short, explorer: {foresight: 0}}
  explorer-no-vanishing: {<<: *short, explorer: {vanishing: false}}
  explorer-paid-vanishing: {<<: *short, explorer: {vanishing_reward: 0.1}}
  explorer-no-dropout: {<<: *short, explorer: {dropout: 0}}
  explorer-signed-heads: {<<: *short, explorer: {positive_heads: false}}
  explorer-no-imitation: {<<: *short, explorer: {imitation: 0}}
  explorer-no-forward: {<<: *short, explorer: {forward: false}}
  explorer-no-wanderers: {<<: *short, explorer: {wanderers: 0}}
  explorer-shared-ppo: {<<: *short, agent_ppo: {explorer: null}}
fair_test:
  explorer: also
  contrastive: also
  autoencoder-sparse: also
  explorer-no-floor: only
  explorer-pixels: only
  explorer-short: only
  explorer-dense: only
  explorer-no-foresight: only
  explorer-no-vanishing: only
  explorer-paid-vanishing: only
  explorer-no-dropout: only
  explorer-signed-heads: only
  explorer-no-imitation: only
  explorer-no-forward: only
  explorer-no-wanderers: only
  explorer-shared-ppo: only
one_seed: [rewarded-curious, autoencoder-long, classifier-sparse, explorer-no-floor, explorer-pixels,
           explorer-dense, explorer-no-foresight, explorer-no-vanishing, explorer-paid-vanishing,
           explorer-no-dropout, explorer-signed-heads, explorer-no-forward, explorer-no-wanderers,
           explorer-shared-ppo]
instructions:
  participants: 2000
  language_models: [HuggingFaceTB/SmolLM2-135M-Instruct, distilbert/distilgpt2]
rnn:
  presentations: 10_000
  control: {seeds: 5}
  repeat: {lstm: [25, 50, 100]} # the widths that get any test item right on the first five seeds

# What the paper says (Clay et al. 2021, arXiv:2102.02153), and the rule that decides each claim.
# This is the only place where the paper's values stand. A rule is fixed before its run.
# docs/add-a-claim.md explains the fields. These are particular to this paper:
#
#   paper    The values of Figures 6 and 7 are from the authors' tables.
#   ours     It names a function in statistics.py, with that function's arguments.
#   sources  `tower` stands for whichever world the run trains in.
#   needs    {signal: [encoder]} or {signal: [encoder, concept]} marks a claim that noise could
#            satisfy. It fails unless FCM reads that code above chance (permutation p < 0.05).

- defaults: {sources: [published, tower]}

# Figure 6: five shots
- id: agent-beats-autoencoder
  statement: Concepts are read better from the curious agent than from the autoencoder.
  figure: accuracy
  paper: 9.3
  unit: points
  measured: the agent's mean five-shot accuracy less the autoencoder's
  ours: {difference: [{accuracy: [curious]}, {accuracy: [autoencoder]}]}
  rule: {clearly_above: 0}
- id: agent-beats-autoencoder-on-all
  statement: The agent is ahead of the autoencoder on all six concepts.
  figure: accuracy
  paper: 1.6
  unit: points
  measured: the agent's smallest lead over the six concepts
  ours: {least_lead_over_concepts: [autoencoder]}
  rule: {above: 0}
  needs: {signal: [curious]}
- id: agent-beats-random-on-all
  statement: The agent is ahead of random bits on all six concepts.
  figure: accuracy
  paper: 4.1
  unit: points
  measured: the agent's smallest lead over the six concepts
  ours: {least_lead_over_concepts: [random]}
  rule: {above: 0}
  needs: {signal: [curious]}
- id: agent-matches-classifier
  statement: The agent's code is read about as well as the supervised classifier's.
  figure: accuracy
  paper: -0.7
  unit: points
  measured: the agent's mean five-shot accuracy less the classifier's
  ours: {difference: [{accuracy: [curious]}, {accuracy: [classifier]}]}
  rule: {within: 3}
  needs: {signal: [curious]}
- id: agent-and-classifier-best
  statement: FCM works best on the agent and the classifier.
  figure: accuracy
  paper: 9.3
  unit: points
  measured: the worse of agent and classifier less the better of autoencoder and random bits
  ours:
    difference:
      - least: [{accuracy: [curious]}, {accuracy: [classifier]}]
      - greatest: [{accuracy: [autoencoder]}, {accuracy: [random]}]
  rule: {clearly_above: 0}
- id: key-concepts-hardest
  statement: The key and the key door are the hardest concepts to read from the agent.
  figure: accuracy
  paper: 8.2
  unit: points
  measured: the worst of the other four concepts less the better of these two
  ours: {margin_over_key_concepts: []}
  rule: {above: 0}
  needs: {signal: [curious]}
- id: own-output-beats-fcm
  statement: The classifier's own output beats FCM on the classifier's code.
  figure: accuracy
  paper: 12.6
  unit: points
  measured: the difference in mean accuracy
  ours:
    difference: [{accuracy: {encoder: classifier, readout: own output}}, {accuracy: [classifier]}]
  rule: {clearly_above: 0}
- id: mean-agent
  statement: Mean five-shot accuracy on the agent's code.
  figure: accuracy
  paper: 64.5
  ours: {accuracy: [curious]}
  <<: &mean {unit: "%", measured: the mean over six concepts, rule: {within: 2},
             rule_in: {tower: {within: 5}}}
- id: mean-autoencoder
  statement: Mean five-shot accuracy on the autoencoder's code.
  figure: accuracy
  paper: 55.2
  ours: {accuracy: [autoencoder]}
  needs: {signal: [autoencoder]}
  <<: *mean
- id: mean-classifier
  statement: Mean five-shot accuracy on the classifier's code.
  figure: accuracy
  paper: 65.2
  ours: {accuracy: [classifier]}
  <<: *mean
- id: mean-random
  statement: Mean five-shot accuracy on random bits.
  figure: accuracy
  paper: 50.4
  ours: {accuracy: [random]}
  <<: *mean
- id: mean-own-output
  statement: Mean accuracy of the classifier's own output.
  figure: accuracy
  paper: 77.8
  ours: {accuracy: {encoder: classifier, readout: own output}}
  <<: *mean
- id: five-shot
  statement: "Five-shot accuracy: {row}, {heading}."
  figure: accuracy
  <<: &cell {unit: "%", measured: the mean over trials, rule: {within: 2}, sources: [published]}
  ours: {accuracy: {encoder: "{row}", concept: "{column}"}}
  cells:
    title: Five-shot accuracy
    columns: [level_door, green_door, key_door, other_door, key, orb]
    rows:
      curious: [74.4, 64.6, 56.4, 65.1, 54.5, 71.9]
      autoencoder: [52.1, 53.1, 54.3, 59.3, 52.9, 59.3]
      classifier: [75.1, 64.2, 60.1, 72.1, 59.7, 60.1]
      random: [50.1, 50.5, 50.4, 50.6, 50.4, 50.1]
- id: own-output
  statement: "Accuracy of the network's own output: {row}, {heading}."
  figure: accuracy
  <<: *cell
  ours: {accuracy: {encoder: "{row}", concept: "{column}", readout: own output}}
  cells:
    title: Accuracy of the network's own output
    columns: [level_door, green_door, key_door, other_door, key, orb]
    rows:
      classifier: [88.5, 84.4, 72.2, 85.8, 58.6, 77.4]

# Figure 7: the number of examples, on the level door
- id: one-shot-above-chance
  statement: From one example, the agent's level door is significantly above chance.
  figure: shots
  unit: p
  measured: the p-value from permuting the labels
  ours: {p_above_chance: [1]}
  rule: {below: 0.05}
- id: more-shots-help-agent
  statement: More examples help the agent.
  figure: shots
  paper: 12.4
  unit: points
  measured: level-door accuracy at the most shots less that at one
  ours: {gain_from_shots: [curious]}
  rule: {clearly_above: 0}
- id: more-shots-help-autoencoder-slightly
  statement: More examples help the autoencoder slightly.
  figure: shots
  paper: 4.3
  unit: points
  measured: level-door accuracy at the most shots less that at one
  ours: {gain_from_shots: [autoencoder]}
  rule: {between: [1, 8]}
- id: agent-ahead-at-all-shots
  statement: The agent is far ahead of the autoencoder at every number of examples.
  figure: shots
  paper: 16.8
  unit: points
  measured: the agent's smallest lead on the level door
  ours: {least_lead_over_shots: [autoencoder]}
  rule: {above: 10}
- id: own-output-beats-agent
  statement: The classifier's own output beats the agent at every number of examples.
  figure: shots
  paper: 7.9
  unit: points
  measured: its level-door accuracy less the agent's best
  ours:
    difference:
      - accuracy: {encoder: classifier, concept: level_door, readout: own output}
      - best_over_shots: []
  rule: {clearly_above: 0}
  needs: {signal: [curious, level_door]}
- id: level-door
  statement: "Level-door accuracy: {row}, {heading}."
  figure: shots
  <<: *cell
  ours: {accuracy: {encoder: "{row}", shots: "{column}", concept: level_door}}
  cells:
    title: Level-door accuracy
    columns: [1, 2, 3, 4, 5, 10, 15, 20, 50]
    headings: {1: 1 shot, 2: 2 shots, 3: 3 shots, 4: 4 shots, 5: 5 shots, 10: 10 shots,
               15: 15 shots, 20: 20 shots, 50: 50 shots}
    rows:
      curious: [68.2, 67.4, 70.1, 72.6, 73.8, 77.1, 79.2, 78.7, 80.6]
      autoencoder: [50.4, 50.6, 51.5, 51.8, 52.0, 53.0, 53.3, 53.8, 54.7]

# Figure 8: the two parameters, on the agent
- id: complexity-has-no-strong-effect
  statement: Pattern complexity has no strong effect.
  figure: parameters
  unit: points
  bounds: [0, 100]
  measured: the range of level-door accuracy over all complexities
  ours: {sensitivity: [pairs]}
  rule: {below: 10}
  needs: {signal: [curious, level_door]}
- id: two-pairs-suffice
  statement: Beyond two pairs, pattern complexity has no significant effect.
  figure: parameters
  unit: p
  measured: >-
    the least Bonferroni-corrected p-value of any larger complexity against two pairs, by a paired
    bootstrap on the level door
  ours: {p_more_pairs_matter: []}
  rule: {above: 0.05}
  needs: {signal: [curious, level_door]}
  beside: ["The best complexity gains {:.1f} points on two pairs.", {gain_over_two_pairs: []}]
- id: one-complexity-for-all
  statement: The best complexity for one concept serves all concepts.
  figure: parameters
  unit: points
  bounds: [0, 100]
  measured: the most that any concept loses with the level door's best complexity
  ours: {loss_from_sharing: [pairs]}
  rule: {below: 3}
  needs: {signal: [curious, level_door]}
- id: one-threshold-for-all
  statement: The best threshold for one concept serves all concepts.
  figure: parameters
  unit: points
  bounds: [0, 100]
  measured: the most that any concept loses with the level door's best threshold
  ours: {loss_from_sharing: [threshold]}
  rule: {below: 3}
  needs: {signal: [curious, level_door]}
- id: threshold-matters-more
  statement: FCM is more sensitive to the threshold than to the complexity.
  figure: parameters
  unit: points
  measured: the range of level-door accuracy over thresholds less that over complexities
  ours: {difference: [{sensitivity: [threshold]}, {sensitivity: [pairs]}]}
  rule: {clearly_above: 0}
  needs: {signal: [curious, level_door]}
- id: threshold-trades-recall-for-precision
  statement: A higher threshold gives more precision and less recall.
  figure: parameters
  unit: points
  measured: the smaller of precision's rise and recall's fall, from threshold 0.1 to 0.5
  ours:
    least:
      - difference: [{threshold_score: [precision, 0.5]}, {threshold_score: [precision, 0.1]}]
      - difference: [{threshold_score: [recall, 0.1]}, {threshold_score: [recall, 0.5]}]
  rule: {clearly_above: 0}
  needs: {signal: [curious, level_door]}
- id: best-threshold
  statement: By F1, the best threshold is between 10% and 20%.
  figure: parameters
  unit: "%"
  measured: the threshold with the highest F1 on the level door
  ours: {best_f1_threshold: []}
  rule: {between: [10, 20]}
  needs: {signal: [curious, level_door]}
  beside:
    - "Staying between 10% and 20% costs {:.1f} points of F1."
    - f1_lost_between: [0.1, 0.2]
- id: threshold-barely-moves-key-concepts
  statement: The threshold has little effect on the key and the key door.
  figure: parameters
  unit: points
  measured: the least range over thresholds among the other four less the greater of these two
  ours: {threshold_margin_over_key_concepts: []}
  rule: {above: 0}
  needs: {signal: [curious]}

# Section 3.1: the structure of the agent's code
- id: mean-active
  statement: On average 8 of the agent's 256 units are active in a frame.
  paper: 8
  unit: units
  bounds: [0, 256]
  ours: {measure: [curious, mean active (own run)]}
  nearest: {measure: [curious, mean active (test set)]}
  rule: {within: 4}
  <<: &run
    figure: sparsity
    measured: its value over the agent's own test run
    unreleased: &run_unreleased >-
      We have not obtained the 8,400-frame run. Shown instead is the same measure on the authors'
      labelled frames.
- id: share-active
  statement: That is 3.15% of its units.
  paper: 3.15
  unit: "%"
  bounds: [0, 100]
  ours: {measure: [curious, share active (own run)]}
  nearest: {measure: [curious, share active (test set)]}
  rule: {within: 1.6}
  <<: *run
- id: fewest-active
  statement: In the emptiest frame no unit is active.
  paper: 0
  unit: units
  ours: {measure: [curious, fewest active (own run)]}
  nearest: {measure: [curious, fewest active (test set)]}
  rule: {within: 2}
  <<: *run
- id: most-active
  statement: In the busiest frame 29 units are active.
  paper: 29
  unit: units
  ours: {measure: [curious, most active (own run)]}
  nearest: {measure: [curious, most active (test set)]}
  rule: {within: 15}
  <<: *run
- id: variance-active
  statement: The number of active units has a variance of 13.12.
  paper: 13.12
  unit: units²
  bounds: [0, 16384]
  ours: {measure: [curious, variance of active (own run)]}
  nearest: {measure: [curious, variance of active (test set)]}
  rule: {within: 7}
  <<: *run
- id: ever-active
  statement: 91.02% of the units are active in at least one frame.
  paper: 91.02
  unit: "%"
  ours: {measure: [curious, ever active (own run)]}
  nearest: {measure: [curious, ever active (test set)]}
  rule: {within: 5}
  <<: *run
- id: busiest-unit
  statement: The most active unit is active in 54.71% of the frames.
  paper: 54.71
  unit: "%"
  bounds: [0, 100]
  ours: {measure: [curious, busiest unit (own run)]}
  nearest: {measure: [curious, busiest unit (test set)]}
  rule: {within: 10}
  <<: *run
- id: others-are-denser
  statement: The autoencoder's and the classifier's codes are much denser than the agent's.
  figure: sparsity
  unit: times
  measured: active units a test frame in the sparser of the two, over the agent's
  ours:
    ratio:
      - least:
          - measure: [autoencoder, mean active (test set)]
          - measure: [classifier, mean active (test set)]
      - measure: [curious, mean active (test set)]
  rule: {above: 2}
- id: adaptive-threshold-helps-dense-codes
  statement: The adaptive activity threshold helps with the autoencoder and the classifier.
  figure: thresholds
  unit: points
  measured: >-
    the smaller of their two gains in mean five-shot accuracy over one fixed threshold
    (concepts.fixed_activity; the paper does not give its own)
  ours:
    least:
      - difference:
          [{accuracy: [autoencoder]}, {accuracy: {encoder: autoencoder, readout: fixed threshold}}]
      - difference:
          [{accuracy: [classifier]}, {accuracy: {encoder: classifier, readout: fixed threshold}}]
  rule: {above: 0}
- id: tsne-shows-level-door
  statement: The level door (our reading of "level entry door") is distinct in a t-SNE of the agent's code.
  figure: tsne
  unit: AUC
  bounds: [0, 1]
  measured: how well a point's 15 nearest neighbours from other episodes predict its label
  ours: {measure: [curious, distinctness of level door]}
  nearest: {measure: [curious, distinctness of level door]}
  unreleased: *run_unreleased
  rule: {above: 0.7}
- id: tsne-shows-actions
  statement: The most common actions are distinct in a t-SNE of the agent's code.
  figure: tsne
  unit: AUC
  bounds: [0, 1]
  measured: the same for each of the five most common actions, averaged
  ours: {measure: [curious, distinctness of actions]}
  unreleased: We have not obtained the agent's actions.
  rule: {above: 0.7}
- id: agent-reaches-level-five
  statement: The curious agent passes level and green doors up to level five, where keys stop it.
  figure: learning
  paper: 5
  unit: floors
  bounds: [0, 20]
  measured: the mean top floor of whole episodes in unseen towers
  ours: {measure: [curious, top floor]}
  unreleased: The released encodings come with no episodes.
  rule: {within: 1}
- id: policy-explains-concepts
  statement: The agent takes orbs but not keys, and what it has mastered explains what can be read.
  figure: learning
  unit: ""
  sources: [published]
  unreleased: The paper gives no measure of what the policy has mastered, and we have no episodes.
- id: worked-example
  statement: In the worked example the level door has an evidence of 0.66, and the orb is found too.
  figure: detection
  paper: 0.66
  unit: evidence
  sources: [published]
  unreleased: The paper does not say which frames the example used.

# Our own claims on the authors' data. Their later analysis adds these comparisons; the paper has none.
- id: every-reward-beats-autoencoder
  statement: With any of the three rewards, the agent is read better than the autoencoder.
  figure: readouts
  unit: points
  measured: the worst agent's mean five-shot accuracy less the autoencoder's
  ours:
    difference:
      - least: [{accuracy: [curious]}, {accuracy: [rewarded]}, {accuracy: [rewarded-curious]}]
      - accuracy: [autoencoder]
  rule: {clearly_above: 0}
  own: true
  sources: [published]
- id: curiosity-matches-game-reward
  statement: Curiosity alone gives a code no worse than the game's reward does.
  figure: readouts
  unit: points
  measured: the curious agent's mean five-shot accuracy less the better rewarded agent's
  ours:
    difference:
      - accuracy: [curious]
      - greatest: [{accuracy: [rewarded]}, {accuracy: [rewarded-curious]}]
  rule: {above: -2}
  own: true
  sources: [published]
- id: fcm-near-svm
  statement: On the agent, FCM comes close to a linear SVM that is also shown five negatives.
  figure: readouts
  unit: points
  measured: FCM's mean accuracy less the SVM's
  ours: {difference: [{accuracy: [curious]}, {accuracy: {encoder: curious, readout: svm}}]}
  rule: {above: -3}
  own: true
  sources: [published]
- id: pairs-near-best-order
  statement: On the agent, pairs do about as well as single units or triplets.
  figure: readouts
  unit: points
  measured: mean accuracy with pairs less the better of the other two
  ours:
    difference:
      - accuracy: [curious]
      - greatest:
          - accuracy: {encoder: curious, readout: single units}
          - accuracy: {encoder: curious, readout: triplets}
  rule: {above: -2}
  own: true
  sources: [published]

# Our own claims on our read-out, `neighbours`.
- id: neighbours-beats-fcm
  statement: From the same five examples and unlabelled frames, our read-out does better than FCM.
  measured: its gain in mean accuracy, averaged over the encoders
  ours: {mean_gain: [all frames]}
  rule: {above: 5}
  rule_in: {tower: {clearly_above: 0}}
  <<: &method {figure: methods, unit: points, own: true}
- id: neighbours-loses-on-none
  statement: It loses to FCM on no encoder.
  measured: its smallest gain
  ours: {least_gain: [all frames]}
  rule: {above: 0}
  <<: *method
- id: neighbours-on-untouched-encoders
  statement: It gains on the two encoders that played no part in its development.
  measured: its gain, averaged over the rewarded and the rewarded and curious agent
  ours: {mean_gain: [all frames, [rewarded, rewarded-curious]]}
  rule: {clearly_above: 0}
  sources: [published]
  <<: *method
- id: neighbours-outside-the-pool
  statement: It gains on frames outside the unlabelled pool.
  measured: its gain, averaged over the encoders
  ours: {mean_gain: [outside the pool]}
  rule: {clearly_above: 0}
  <<: *method
- id: neighbours-half-positive
  statement: It gains when half of the unlabelled frames show the concept.
  measured: its gain, averaged over the encoders
  ours: {mean_gain: [half positive]}
  rule: {clearly_above: 0}
  <<: *method

# Our own claims on our variant, the explorer. They reproduce nothing: its method is not the paper's.
- id: explorer-mean
  statement: Concepts can be read from the explorer, which gets no labels and no reward from the game.
  unit: "%"
  measured: mean five-shot accuracy
  ours: &explorer {accuracy: [explorer]}
  rule: {above: 62}
  <<: &variant {figure: variants, own: true, sources: [tower]}
- id: explorer-beats-autoencoder
  statement: They are read better from the explorer than from the best of this run's autoencoders.
  unit: points
  measured: the difference in mean five-shot accuracy
  ours: &lead {difference: [*explorer, {best_setting: [autoencoder]}]}
  rule: {above: 5}
  <<: *variant
- id: explorer-ahead-on-each-seed
  statement: The explorer is ahead of the best autoencoder on every seed.
  unit: points
  measured: its smallest lead over the seeds
  ours: {worst_seed: [*lead]}
  rule: {above: 0}
  <<: *variant
- id: explorer-level-door
  statement: The level door can be read from the explorer.
  unit: "%"
  measured: five-shot accuracy
  ours: {accuracy: [explorer, level_door]}
  rule: {above: 70}
  <<: *variant
- id: explorer-one-shot
  statement: From one example, the explorer's level door is above chance.
  unit: p
  measured: the p-value from permuting the labels
  ours: {p_above_chance: [1, explorer]}
  rule: {below: 0.05}
  beside: ["The accuracy is {:.1f}%.", {accuracy: [explorer, level_door, 1]}]
  <<: *variant
- id: explorer-climbs
  statement: The explorer climbs the tower.
  unit: floors
  bounds: [0, 20]
  measured: the mean top floor of whole episodes in unseen towers
  ours: {measure: [explorer, top floor]}
  rule: {above: 4}
  <<: *variant
- id: explorer-floor-light
  statement: With light that varies by floor only, as in Unity, the explorer is read as well.
  unit: "%"
  measured: mean five-shot accuracy of an explorer that is trained and tested in such towers
  ours: {accuracy: [explorer-floor-light]}
  rule: {above: 62}
  beside: ["Its mean top floor is {:.1f}.", {measure: [explorer-floor-light, top floor]}]
  <<: *variant
- id: explorer-reaches-papers-mean
  statement: The explorer is read as well as the paper's agent was.
  unit: "%"
  measured: mean five-shot accuracy
  ours: *explorer
  rule: {above: 64.5}
  <<: *variant
- id: explorer-reaches-papers-lead
  statement: Its lead over the best autoencoder is as large as that of the paper's agent.
  unit: points
  measured: the difference in mean five-shot accuracy
  ours: *lead
  rule: {above: 9}
  <<: *variant
- id: autoencoder-has-levelled-off
  statement: Training the autoencoder twice as long does not make it easier to read.
  unit: points
  measured: the gain in mean five-shot accuracy over the same setting at the usual length
  ours: {difference: [{accuracy: [autoencoder-long]}, {accuracy: [autoencoder]}]}
  rule: {below: 1}
  <<: *variant

# Our own claims: that the built-in tower is a fair test, and that learning in it is real.
- id: colour-tells-nothing
  statement: A frame's mean colour does not give the concepts away.
  figure: accuracy
  unit: "%"
  measured: five-shot accuracy on a code of the mean colour, for the concept where it is highest
  ours: {best_concept: [mean-colour]}
  rule: {below: 55}
  <<: &tower {own: true, sources: [tower]}
- id: untrained-is-near-chance
  statement: FCM reads nothing from the encoder before it is trained.
  figure: accuracy
  unit: "%"
  measured: mean five-shot accuracy on the untrained encoder
  ours: {accuracy: [untrained]}
  rule: {below: 55}
  <<: *tower
- id: classifier-learns
  statement: The classifier recognises the concepts in towers that it never saw.
  figure: accuracy
  unit: "%"
  bounds: [0, 100]
  measured: the balanced accuracy of its own output, averaged over concepts
  ours: {accuracy: {encoder: classifier, readout: own output}}
  rule: {above: 85}
  <<: *tower
- id: rewarded-beats-untrained
  statement: Training on the game's reward makes the concepts easier to read.
  figure: accuracy
  unit: points
  measured: the rewarded agent's mean five-shot accuracy less the untrained encoder's
  ours: {difference: [{accuracy: [rewarded]}, {accuracy: [untrained]}]}
  rule: {clearly_above: 0}
  <<: *tower
- id: rewarded-agent-climbs
  statement: PPO with the game's reward climbs at least three floors higher than a random policy.
  figure: learning
  unit: floors
  measured: the difference in mean top floor, in the same unseen towers
  ours: {difference: [{measure: [rewarded, top floor]}, {measure: [random, top floor]}]}
  rule: {above: 3}
  <<: *tower
- id: autoencoder-draws-the-room
  statement: The autoencoder's reconstructions show the room.
  figure: reconstructions
  unit: "%"
  measured: >-
    the share of squared error that it removes on the test set, against the average frame in each
    frame's own mean colour
  ours: {measure: [autoencoder, variance explained]}
  rule: {above: 50}
  <<: *tower

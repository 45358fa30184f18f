# The sections of this paper's part of the report, in order. A claim's `figure` names one.

curriculum:
  title: Few-shot learning (the paper's Figure 2)
  caption: >-
    Experiment 1 in one assignment of words and colours; each participant had their own. In the
    first three stages people studied the primitives and two examples of one function. Beside each
    test item is the share of people who got every circle right.

trials:
  title: Inductive biases (Figure 3)
  caption: >-
    From left to right stand Experiment 2's exclusivity trials with pools of two and six, and its
    concatenation trials. The wider version adds the trials where exclusivity and one-to-one
    conflict. Each trial shows every response with its count. In pools of six the authors relabelled
    the unused colours. On the far right is Experiment 3, in which nothing is studied.

exclusivity:
  title: Mutual exclusivity (Figure 4)
  caption: >-
    How often a new word gets any meaning other than the one that the studied words share. A
    contradiction is a second or third word with that meaning. Where our learners stand beside
    people, `rules` has no such bias: its rate rises with the pool by chance alone. Each network has
    one response a seed.

networks:
  title: The networks
  caption: >-
    Each network is trained on all 14 study items. Lines are means, and dots are seeds. Where
    widths were trained again on fresh seeds, those stand beside the first ones. The control
    gives the full-size network about 5,000 instructions from the same grammar, and tests it on
    about 1,300 others.

learners:
  title: Who learns the instructions
  caption: >-
    Accuracy on the ten test items of Experiment 1, with 95% intervals. The RNNs are the full-size
    ones, and are trained on all 14 study items. Every other learner sees what people saw at each
    stage, under random words and colours. The table says what each was given beforehand.

items:
  title: People and learners, by item
  caption: >-
    Accuracy on each test item. The full-size RNNs see all 14 study items, and the other
    learners see what people saw at that stage.

biases:
  title: People and learners, by bias
  caption: >-
    Each measure of a bias, with the number of its experiment. In Experiment 3 there is nothing to
    study, so the RNNs are untrained. A point is missing where a learner made no such error, or
    never concatenated.

ablation:
  title: What each bias is worth
  caption: >-
    `biased` with each bias switched off in turn and with all three off, each fitted anew. On the
    right is how much less probable that makes people's held-out responses.

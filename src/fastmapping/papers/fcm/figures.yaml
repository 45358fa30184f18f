# The sections of this paper's part of the report, in order. A claim's `figure` names one.

accuracy:
  title: Accuracy by concept (the paper's Figure 6)
  caption: >-
    How well each concept is detected after a few examples, on as many frames with it as without.
    Bars are 95% intervals. The dotted line is the classifier's own output layer, which was trained
    with all the labels.

shots:
  title: Number of examples (Figure 7)
  caption: >-
    Accuracy as the number of examples grows. The paper shows the level door alone. Bands are 95%
    intervals. Under the authors' protocol the examples stay in the test, which is why even random
    bits rise a little.

parameters:
  title: Pattern complexity and threshold (Figure 8)
  caption: >-
    One parameter varies while the other keeps its usual value. Precision is undefined in a trial
    that detects nothing, so its mean is over the other trials. At a threshold of 0, FCM calls every
    frame present. Bands are 95% intervals.

orders:
  title: Do pairs matter?
  caption: >-
    The paper's method reads pairs of units that are active together. Each curve varies the evidence
    threshold for patterns of one, two or three units, since one threshold does not suit them all.
    For the tuned scores on the right, each threshold is chosen on one half of the frames and tested
    on the other half. The examples are held out of the test. Bars are 95% intervals.

readouts:
  title: Other read-outs and rewards
  caption: >-
    The comparisons that the authors added after the paper: patterns of one, two or three units, a
    linear SVM on the same active units, and agents trained with different rewards. All have the
    same evidence threshold, which the paper chose for pairs. Bars are 95% intervals.

sparsity:
  title: Sparsity (section 3.1)
  caption: >-
    Left: how many units are active in a test frame. Right: how often each unit is active. A unit is
    active when the size of its activation exceeds the size of its mean.

thresholds:
  title: Activity thresholds (Figure 11)
  caption: >-
    Sixty test frames under each encoder: the activations, the units above one fixed threshold, and
    the units above their own adaptive threshold, which FCM uses.

tsne:
  title: t-SNE (Figure 5)
  caption: >-
    Each point is a frame's code, projected to two dimensions. Our agents' frames come from their
    own episodes, so they show only the objects that they reached; Unity does not label them. We
    have obtained neither the authors' actions nor the frames of their run. Of our networks it shows
    the first training seed; a verdict is over all seeds.

extraction:
  title: Extracting a concept (Figure 3)
  caption: >-
    A concept is learnt from examples drawn at random. The units stand on a circle, and a line joins
    two that are active together (at most 800 are drawn). We have the authors' encodings, but not
    their pictures.

detection:
  title: Detecting concepts (Figure 4)
  caption: >-
    Two new frames, drawn at random, are tested against every concept. A frame's evidence for a
    concept is the summed weight of that concept's pairs that are active in it. The frames are not
    chosen to succeed. Each agent has its own draw, and ours are those of the first training seed.

learning:
  title: Learning
  caption: >-
    The course of training. The reward is what the agent trains on: curiosity for the curious agent,
    rare events for the explorer and the game's for the rewarded one, so their scales differ.
    ppo.patience cuts training episodes short, the explorer's most; those of the claims run to their
    end.

scaling:
  title: The paper's agent at length
  caption: >-
    Does the paper's method work when it is given time? Each line is one seed, scored at the end of
    each leg of its training. It trains in the first tower only. A dashed line is the mean of a
    control, or of its best variant. The star is the authors' agent on their own test frames from
    Unity, so it does not continue our lines.

health:
  title: How the curious agent trains
  caption: >-
    What would explain a failure. If nearly every reward is clipped, no step pays more than another.
    A policy whose entropy reaches 0 always does the same. If the code's units hardly vary from frame
    to frame, nothing can be read from them. Each line is one seed.

payments:
  title: What curiosity pays for
  caption: >-
    Curiosity about the vector may be the game's reward under another name: in the tower, the clock
    jumps at each new floor and each orb. The top row shows what one step of each kind earned, and
    the bottom row how much of all reward went to that kind. A line has a gap where no such step was
    taken.

methods:
  title: Stronger read-outs
  caption: >-
    The paper's read-out beside four others, with the examples held out of the test. `neighbours` is
    ours; like FCM and the prototype, it gets only the examples and a pool of unlabelled frames. In
    the middle, the pool is half of the frames and the test uses the other half. On the right, half
    of the pool shows the concept. `neighbours` was developed on the tower and on the authors'
    curious agent, autoencoder and classifier; their two rewarded agents played no part. Bars are
    95% intervals. Of our networks it shows the first training seed.

controls:
  title: "A fair test: the explorer and its controls"
  caption: >-
    Does acting give a better code than watching? `explorer` is our own agent, and not the paper's
    method. Its two twins have its network and losses but no control over the world: one watches its
    recorded play, and the other random play. The contrastive network also learns
    from that recorded play. In the shuffled tower, colour says nothing about what a thing is.
    Bars are 95% intervals.

other-readouts:
  title: The same codes under other read-outs
  caption: >-
    A lead should not be a quirk of one read-out. `tails` is the activity rule that users' own data
    gets. The full probe is a logistic regression that is fitted to the frames of four fifths of the
    test layouts, and scored on the rest in turn. Bars are 95% intervals.

variants:
  title: Our variant, its ablations and its controls
  caption: >-
    Every network that this run trained. `explorer` is our own agent, and not the paper's
    method. A hollow mark is a variant, whose changes the table lists: the explorer with one part
    removed, or a control with a sparse code or a longer training. Seeds of one network lie
    up to a few points apart, so a smaller gap to a one-seed variant shows nothing. The grey line at
    50% is chance, and the dotted one is the best autoencoder's mean.

progress:
  title: Along training
  caption: >-
    Accuracy and sparsity on the test set at eight evenly spaced stages of training. Every other
    number is from the last stage; none is picked from these curves. Variants of the agents are left
    out.

reconstructions:
  title: Reconstructions
  caption: >-
    Test frames, the input that every network gets from them, and what the autoencoder returns
    through its 256 units. With contrast input, each channel's mean is drawn as grey.

views:
  title: The built-in tower (Figure 9)
  caption: >-
    Frames at the size that the networks see. An object is labelled when enough of its own pixels
    are visible.

contact-sheet:
  title: The test set
  caption: >-
    Test frames of each concept. In the built-in tower they are evenly spaced by how much of the
    frame it covers, and each negative comes from the same tower and floor as a positive, and shows
    another concept but no pixel of this one.

film:
  title: The agents at play
  caption: >-
    The first steps of each agent's first test episode, as the agent sees them.

"""The options that the `concepts` commands share."""

from typing import Annotated, Literal

from typer import Option

ENCODINGS = "An array (.npy, .npz, .safetensors) or a table: one row an input, one column a unit."
LABELS = "A table or .npy: one 0/1 column for each concept, or one column of class names."
Key = Annotated[str | None, Option(help="The array to read, where a file holds several.")]
Method = Annotated[
    Literal["fcm", "prototype", "neighbours", "svm", "logistic"] | None,
    Option(help="Only svm and logistic need negatives. Default: fcm."),
]
Activity = Annotated[
    Literal["tails", "paper"] | None,
    Option(help="FCM and svm: when a unit is active. Default: tails, which reads any code."),
]
FixedActivity = Annotated[
    float | None, Option(min=0, help="In place of --activity: one threshold for all units.")
]
Pairs = Annotated[
    int | None, Option(help="FCM: patterns in a concept. Default: 100, or 10 without tails.")
]
Order = Annotated[int | None, Option(help="FCM: units in a pattern, 1, 2 or 3. Default: 2.")]
Threshold = Annotated[
    float | None,
    Option(
        help="FCM: the evidence, 0 to 1, from which a concept is present. Default: set from each "
        "concept's examples, or 0.2 without tails."
    ),
]

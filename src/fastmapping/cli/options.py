"""The options that the `concepts` commands share."""

from typing import Annotated, Literal

from typer import Option

ENCODINGS = (
    "An array (.npy, .npz, .safetensors) or a table, with a row for each input and a column for "
    "each unit."
)
LABELS = "A table or .npy file, with a 0/1 column for each concept or one column of class names."
Key = Annotated[str | None, Option(help="The array to read, if a file holds several.")]
Method = Annotated[
    Literal["fcm", "prototype", "neighbours", "svm", "logistic"] | None,
    Option(help="The read-out. Only svm and logistic need negative examples. Default: fcm."),
]
Activity = Annotated[
    Literal["tails", "paper"] | None,
    Option(
        help="The rule by which fcm and svm find a unit active. "
        "Default: tails, which reads any code."
    ),
]
FixedActivity = Annotated[
    float | None,
    Option(min=0, help="One threshold of activity for all units, in place of --activity."),
]
Pairs = Annotated[
    int | None,
    Option(
        help="The number of FCM's patterns in a concept. Default: 100 with tails, otherwise 10."
    ),
]
Order = Annotated[
    int | None, Option(help="The number of units in a pattern of FCM: 1, 2 or 3. Default: 2.")
]
Threshold = Annotated[
    float | None,
    Option(
        help="The evidence, from 0 to 1, that FCM needs to find a concept present. By default, "
        "tails sets it from each concept's examples. Otherwise it is 0.2."
    ),
]

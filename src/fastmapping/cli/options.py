"""The options that the `concepts` commands share."""

from pathlib import Path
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
FalseAlarms = Annotated[
    float | None,
    Option(
        help="Set each concept's cut so that this fraction of the inputs without it raise a false "
        "alarm, such as 0.05."
    ),
]

INPUTS = (
    "A folder of images, a .txt file with a text on each line, a folder of such files, or a table "
    "with a column `text`."
)
MODEL = (
    "A pretrained model, as hf:NAME or timm:NAME, where NAME is on the Hugging Face Hub or is a "
    "folder. It may also be the module:name of a torch.nn.Module or of its builder, or a weights "
    "file from our workflow."
)
Weights = Annotated[Path | None, Option(help="Your own model's state_dict, as a safetensors file.")]
RandomWeights = Annotated[
    bool, Option("--random-weights", help="Use an untrained model, as a control.")
]
Pool = Annotated[
    Literal["mean", "max", "first", "last", "flatten"] | None,
    Option(
        help="How to pool each unit's values over places or tokens. Default: for the output of a "
        "pretrained model, what it was trained with. Otherwise the mean."
    ),
]
UnitAxis = Annotated[
    int | None,
    Option(
        help="The axis of the layer's output that holds its units. "
        "Default: the axis of its channels or features."
    ),
]
Size = Annotated[
    int | None,
    Option(min=1, max=4096, help="For your own model, scale and crop images to this size."),
]
Grey = Annotated[bool, Option("--grey", help="Give your own model one channel instead of RGB.")]
Transform = Annotated[
    str | None,
    Option(help="The module:name of a function from a PIL image to your own model's input."),
]
BatchSize = Annotated[
    int,
    Option(min=1, max=4096, help="The most inputs in a batch. Large images get smaller batches."),
]
Pictures = Annotated[
    int, Option(min=0, max=50, help="How many hits, misses and false alarms of a concept to show.")
]

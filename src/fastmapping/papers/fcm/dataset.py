"""The files that Clay, König, Pipa and Kühnberger released, and the names of what is in them."""

from fastmapping._io.downloads import Dataset

AUTHORS_DATA = Dataset(
    folder="FastConceptMapping",
    address="https://raw.githubusercontent.com/vkakerbeck/FastConceptMapping/"
    "a3ac17e6d616c9059bf8f0e1ba426e8161afb274/",
    sha256={
        "data/EncAE.npy": "7deeb1e67ae0cb9c5289639dcfc34e3f49c82489dd14468789a2924d2d845d5a",
        "data/EncC.npy": "d5e9821b62482c5ae86294c505c6c7728c49d9edbb6841dc041f1804663c144a",
        "data/EncExt.npy": "7f1c39ee0e1303f8ebb693f768efb53a0211c6e0698583ad0c4951dcde08588d",
        "data/EncExtInt.npy": "ca3c95f92c5b9cea301f9a4a9293e3dd014476b92a92bfb1652fb4cb061b811a",
        "data/EncInt.npy": "34cfe9835ca309d627591968375365d9a7ca784c4125b23c238af6bca7f8522a",
        "data/labels.npy": "317379f0859ff829be33f569921c509ce6614ac2b35b17eb6e5f0d0911c28817",
        "data/outClass.npy": "8bea2a2617fc43af3e9b5236ccb08d573d817a8a9bf89a68453294a12438ad90",
    },
)
FILES = {
    "curious": "EncInt",
    "rewarded": "EncExt",
    "rewarded-curious": "EncExtInt",
    "autoencoder": "EncAE",
    "classifier": "EncC",
}
ENCODERS = (*FILES, "random")
CONCEPTS = ("level_door", "green_door", "key_door", "other_door", "key", "orb")
CLASSES = ("no_door", *CONCEPTS, "puzzle")  # the outputs of their classifier

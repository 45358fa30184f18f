"""Models by name: tiny ones that are saved here, and two real ones if they are in the cache."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import planted
import pytest
import torch
import transformers
from PIL import Image

from fastmapping.concepts.encodings import read_encodings

pytestmark = pytest.mark.slow
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "cat", "dog", "the", "sat", "ran", "far"]
TEXTS = ["the cat", "the dog ran far far far", "sat", "cat cat dog"]
SMALL = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts.txt").write_text("\n".join(TEXTS))
    planted.plant(Path("squares"), 2)


@pytest.fixture
def encode(command):
    def run(arguments):
        result = command(f"concepts encode {arguments} --out e.npz")
        assert result.code == 0, result.err
        return read_encodings(Path("e.npz"))

    return run


def save_text_model(kind="BertModel", **settings):
    config = getattr(transformers, kind).config_class(vocab_size=len(WORDS), **settings)
    (model := getattr(transformers, kind)(config).eval()).save_pretrained("model")
    tokenizer = transformers.BertTokenizer(
        {word: n for n, word in enumerate(WORDS)},
        model_input_names=["input_ids", "attention_mask"],
        padding_side="left",
    )
    tokenizer.save_pretrained("model")
    return model, [tokenizer(text, return_tensors="pt").input_ids for text in TEXTS]


@pytest.mark.parametrize(
    ("kind", "settings", "part"),
    [
        ("BertModel", SMALL, lambda model: model),
        ("BertForMaskedLM", SMALL, lambda model: model.bert),
        ("GPT2LMHeadModel", {"n_embd": 8, "n_layer": 1, "n_head": 2}, lambda m: m.transformer),
        ("T5Model", {"d_model": 8, "d_ff": 8, "num_layers": 1}, lambda model: model.encoder),
    ],
)
def test_a_padded_batch_gives_the_rows_of_each_text_alone(encode, kind, settings, part):
    model, tokens = save_text_model(kind, **settings)
    alone = [part(model)(each).last_hidden_state[0].mean(0).detach() for each in tokens]
    found = encode("texts.txt --model hf:model")
    np.testing.assert_allclose(found.values, torch.stack(alone), atol=1e-5)
    assert (found.origin["pooling"], found.names[1]) == ("mean", "texts.txt#2")
    assert found.origin == encode(f"texts.txt --model hf:{Path('model').resolve()}").origin


@pytest.mark.parametrize(("mode", "place"), [("cls_token", 0), ("lasttoken", -1)])
def test_a_sentence_model_is_pooled_as_it_was_trained(encode, mode, place):
    model, tokens = save_text_model(**SMALL)
    Path("model/1_Pooling").mkdir()
    settings = {"pooling_mode_mean_tokens": False, f"pooling_mode_{mode}": True}
    Path("model/1_Pooling/config.json").write_text(json.dumps(settings))
    alone = torch.stack([model(each).last_hidden_state[0, place].detach() for each in tokens])
    np.testing.assert_allclose(encode("texts.txt --model hf:model").values, alone, atol=1e-5)


def test_texts_that_are_cut_short_are_counted(command):
    save_text_model(**SMALL, max_position_embeddings=5)
    result = command("concepts encode texts.txt --model hf:model --out e.npz")
    assert result.code == 0
    assert "reads only the first 5 tokens. Longer texts: 1" in result.err


def test_random_weights_are_the_same_in_each_run_and_not_the_trained_ones(encode):
    save_text_model(**SMALL)
    line = "texts.txt --model hf:model"
    one, two, trained = (encode(line + more) for more in (*[" --random-weights"] * 2, ""))
    assert one.origin == two.origin != trained.origin
    assert not np.allclose(one.values, trained.values)


def edit_config(**changes):
    config = Path("model/config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))


def test_neither_a_models_own_code_nor_a_pickle_is_loaded(command):
    model, _ = save_text_model(**SMALL)
    line = "concepts encode texts.txt --model hf:model --out e.npz"
    Path("model/own.py").write_text("open('sprung', 'w')")
    edit_config(auto_map={"AutoConfig": "own.Config", "AutoModel": "own.Model"})
    edit_config(attn_implementation="someone/kernel")
    assert command(line).code == 0  # as Transformers' own BERT
    edit_config(model_type="own")
    assert "needs code of its own, which is never run" in command(line).err
    torch.save(model.state_dict(), "model/adapter_model.bin")
    edit_config(model_type="bert", transformers_weights="adapter_model.bin")
    assert "names a file of weights" in command(line).err
    Path("model/adapter_model.bin").rename("model/pytorch_model.bin")
    Path("model/model.safetensors").unlink()
    assert "pickles are never loaded" in command(line).err
    assert not Path("sprung").exists()


def test_a_model_that_lacks_weights_is_not_filled_up_at_random(command):
    save_text_model(**SMALL)
    edit_config(num_hidden_layers=3)
    result = command("concepts encode texts.txt --model hf:model --out e.npz")
    assert "lacks some of its weights, such as encoder.layer.2" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("texts.txt --model hf:nobody/nothing", "no folder nobody/nothing, and no such model"),
        ("texts.txt --model hf:./a/b/c", "is neither a folder nor the name of a model"),
        ("texts.txt --model hf:squares", "squares has no config.json"),
        ("squares --model hf:model", "cannot read images"),
        ("texts.txt --model planted:build", "planted:build cannot read texts"),
        ("texts.txt --model hf:model --size 8", "has its own weights and size"),
        ("texts.txt --model hf:model --layer encoder.layer", "encoder.layer.0, "),
        ("texts.txt --model hf:model --layer encoder.layer.*", "fits 2 layers"),
    ],
)
def test_a_mistake_gets_one_sentence(command, capsys, arguments, message):
    save_text_model(**SMALL)
    capsys.readouterr()
    result = command(f"concepts encode {arguments} --out e.npz")
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert message in result.err


@pytest.mark.parametrize(("library", "module"), [("hf", "transformers"), ("timm", "timm")])
def test_a_missing_extra_is_named(command, monkeypatch, library, module):
    monkeypatch.setitem(sys.modules, module, None)
    result = command(f"concepts encode squares --model {library}:any --out e.npz")
    assert result.err == f"error: {module} is missing: pip install 'fastmapping[{library}]'\n"


def test_a_name_that_the_hub_lacks_gets_one_sentence(loopback):
    settings = {"HF_ENDPOINT": loopback, "FASTMAPPING_OFFLINE": "0", "HF_HOME": "cache"}
    line = "-m fastmapping concepts encode texts.txt --model hf:nobody/nothing --out e.npz"
    result = subprocess.run(
        [sys.executable, *line.split()], env=os.environ | settings, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "no such model on the Hugging Face Hub" in result.stderr


def test_dinov2_gives_its_own_pooled_output(encode, dinov2):
    pictures = [Image.open(f"squares/blue/{number}.png") for number in range(2)]
    pixels = transformers.AutoImageProcessor.from_pretrained(dinov2)(pictures, return_tensors="pt")
    expected = transformers.AutoModel.from_pretrained(dinov2)(**pixels).pooler_output.detach()
    found = encode("squares/blue --model hf:facebook/dinov2-small")
    np.testing.assert_allclose(found.values, expected, atol=1e-3)
    assert (found.origin["model"], found.origin["pooling"]) == ("hf:facebook/dinov2-small", "first")


def test_timm_gives_the_features_before_its_head(encode):
    timm = pytest.importorskip("timm")
    model = timm.create_model("test_resnet").eval()
    timm.models._hub.save_for_hf(model, "model", safe_serialization=True)
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    pixels = torch.stack([prepare(Image.open(f"squares/blue/{n}.png")) for n in range(2)])
    expected = model.forward_head(model.forward_features(pixels), pre_logits=True).detach()
    np.testing.assert_allclose(
        encode("squares/blue --model timm:model").values, expected, atol=1e-4
    )


def test_minilm_tells_topics_apart_and_shows_the_word_that_matters(command, minilm):
    topics = {
        "pets": "dog cat puppy kitten hamster rabbit parrot pony",
        "fruit": "apple pear banana mango peach plum cherry lemon",
        "tools": "hammer wrench drill chisel screwdriver spanner pliers shovel",
    }
    rows = [(f"I have the {word} <b>", name) for name in topics for word in topics[name].split()]
    pd.DataFrame(rows, columns=["Text", "label"]).to_csv("table.csv", index=False, sep=";")
    model = "--model hf:sentence-transformers/all-MiniLM-L6-v2"
    assert command(f"concepts compare table.csv {model} --out out").code == 0
    assert pd.read_csv("out/summary.csv").auroc.min() > 0.9
    assert command(f"concepts encode table.csv {model} --out e.npz --labels e.csv").code == 0
    assert command("concepts learn e.npz --labels e.csv --background e.npz --out c.json").code == 0
    assert command("concepts show c.json table.csv --concept fruit --out out/show.html").code == 0
    page = Path("out/show.html").read_text()
    strongest = [part.partition("<")[0] for part in page.split('--weight: 1.00">')[1:]]
    assert len(strongest) == 4
    assert set(strongest) <= set(topics["fruit"].split())
    assert "&lt;b&gt;" in page

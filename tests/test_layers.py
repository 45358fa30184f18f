"""Activations from a named layer of any model."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from fastmapping.encoders.layers import layer_activations
from fastmapping.errors import InputError

IMAGES = torch.randn(70, 3, 6, 6, generator=torch.Generator().manual_seed(0))


class Text(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.lstm = nn.Embedding(9, 4), nn.LSTM(4, 5, batch_first=True)
        self.twice, self.never = nn.ReLU(), nn.ReLU()

    def forward(self, input_ids, attention_mask=None):
        return {"states": self.twice(self.twice(self.lstm(self.embed(input_ids))[0]))}


@pytest.mark.parametrize(
    ("pooling", "plain"),
    [
        ("mean", lambda maps: maps.mean((2, 3))),
        ("max", lambda maps: maps.amax((2, 3))),
        ("first", lambda maps: maps[:, :, 0, 0]),
        ("flatten", lambda maps: maps.flatten(1)),
    ],
)
def test_maps_are_pooled_before_a_later_layer_overwrites_them(pooling, plain):
    model = nn.Sequential(nn.Conv2d(3, 4, 3), nn.ReLU(inplace=True))
    expected = plain(model[0](IMAGES)).detach()
    loader = DataLoader(TensorDataset(IMAGES, torch.arange(70)), 9)
    for inputs in (IMAGES, IMAGES.double().numpy(), loader, loader.dataset):
        found = layer_activations(model, "0", inputs, pooling)
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_model_runs_in_eval_mode_and_is_left_as_it_was():
    model = nn.Sequential(nn.BatchNorm2d(3), nn.Dropout(0.9), nn.Identity().eval())
    found = layer_activations(model, "1", IMAGES)
    np.testing.assert_allclose(found, IMAGES.mean((2, 3)), atol=1e-4)
    assert [layer.training for layer in model] == [True, True, False]
    assert not model[0].running_mean.any()
    assert not model[1]._forward_hooks


@pytest.mark.parametrize("pooling", ["mean", "max"])
def test_padding_stays_out_of_pooled_tokens(pooling):
    model, ids = Text(), torch.tensor([[1, 2, 0, 0], [3, 4, 5, 6]])
    padded = layer_activations(
        model, "lstm", {"input_ids": ids, "attention_mask": ids > 0}, pooling
    )
    assert padded.shape == (2, 5)
    np.testing.assert_allclose(
        padded[:1], layer_activations(model, "lstm", ids[:1, :2], pooling), atol=1e-6
    )


def test_the_unit_axis_can_be_named():
    found = layer_activations(nn.Identity(), "", IMAGES, unit_axis=-1)
    np.testing.assert_allclose(found, IMAGES.mean((1, 2)), atol=1e-6)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ("lsmt", "Its layers are: embed, lstm, twice, never"),
        ("twice", "2 times"),
        ("never", "0 times"),
    ],
)
def test_a_layer_that_cannot_be_read_says_why(layer, message):
    with pytest.raises(InputError, match=message):
        layer_activations(Text(), layer, torch.ones(2, 3, dtype=int))


def test_single_inputs_are_not_taken_for_batches():
    for model, inputs in ((nn.Conv2d(3, 3, 3), IMAGES), (nn.Linear(6, 6), IMAGES[:, 0, 0])):
        with pytest.raises(InputError, match="not a batch"):
            layer_activations(model, "", list(inputs))


@pytest.mark.filterwarnings("ignore:The PyTorch API of nested")
def test_a_transformers_inner_layer_is_pooled_without_its_padding():
    model = nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, batch_first=True), 2)
    tokens, padding = IMAGES[:2, 0], torch.arange(6) >= torch.tensor([[3], [6]])
    batch = {"src": tokens, "src_key_padding_mask": padding, "text": ["a", "b"]}
    padded, alone = (layer_activations(model, "layers.0", x) for x in (batch, tokens[:1, :3]))
    np.testing.assert_allclose(padded[:1], alone, atol=1e-5)

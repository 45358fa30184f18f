"""Activations from a named layer of any model."""

import copy

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import (
    pack_padded_sequence,
    pack_sequence,
    pad_packed_sequence,
    pad_sequence,
)
from torch.utils.data import (
    BatchSampler,
    DataLoader,
    RandomSampler,
    SubsetRandomSampler,
    TensorDataset,
    WeightedRandomSampler,
)

from fastmapping.encoders.layers import layer_activations
from fastmapping.errors import InputError

IMAGES = torch.randn(70, 3, 6, 6, generator=torch.Generator().manual_seed(0))


def noise(*shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(1))


def assert_rows(found, expected):
    assert found.shape == tuple(expected.shape)
    np.testing.assert_allclose(found, expected.detach(), atol=1e-5)


class Calling(nn.Module):
    """A model of those layers, with `function(model, ...)` as its forward pass."""

    def __init__(self, function, **layers):
        super().__init__()
        self.function = function
        for name, layer in layers.items():
            self.add_module(name, layer)

    def forward(self, *args, **kwargs):
        return self.function(self, *args, **kwargs)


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
    for model, inputs in (
        (nn.Conv2d(3, 3, 3), IMAGES),
        (nn.Linear(6, 6), IMAGES[:, 0, 0]),
        (nn.Conv1d(6, 6, 1), IMAGES[:, 0]),
        (nn.GRU(6, 6, batch_first=True), IMAGES[:, 0]),
    ):
        with pytest.raises(InputError, match="not a batch"):
            layer_activations(model, "", list(inputs))


def test_a_transformers_inner_layer_is_pooled_without_its_padding():
    model = nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, batch_first=True), 2)
    tokens, padding = IMAGES[:2, 0], torch.arange(6) >= torch.tensor([[3], [6]])
    batch = {"src": tokens, "src_key_padding_mask": padding, "text": ["a", "b"]}
    padded, alone = (layer_activations(model, "layers.0", x) for x in (batch, tokens[:1, :3]))
    np.testing.assert_allclose(padded[:1], alone, atol=1e-5)


@pytest.mark.parametrize(
    "options",
    [
        {"batch_size": 16, "shuffle": True},
        {"batch_size": 16, "drop_last": True},
        {"batch_size": 64, "drop_last": True},
        {"batch_sampler": BatchSampler(RandomSampler(range(50)), 16, drop_last=True)},
        {"batch_sampler": [range(20), range(20, 50)]},
    ],
)
def test_a_loader_gives_every_row_in_the_data_sets_order(options):
    inputs, before = noise(50, 4), torch.get_rng_state()
    loader = DataLoader(TensorDataset(inputs), **options)
    assert_rows(layer_activations(nn.Identity(), "", loader), inputs)
    assert torch.equal(torch.get_rng_state(), before)


class Streamed(torch.utils.data.IterableDataset):
    def __init__(self, items):
        self.items = iter(items)

    def __iter__(self):
        return self.items


@pytest.mark.parametrize("kind", [list, Streamed])
@pytest.mark.parametrize("join", [pack_sequence, pad_sequence])
def test_a_collate_function_that_sorts_by_length_moves_no_row(kind, join):
    sequences = [noise(length, 4) for length in (3, 9, 5, 7, 7, 2)]
    gru = nn.GRU(4, 5)
    loader = DataLoader(
        kind(sequences), 4, collate_fn=lambda batch: join(sorted(batch, key=len, reverse=True))
    )
    alone = torch.stack([gru(sequence)[0].mean(0) for sequence in sequences])
    assert_rows(layer_activations(gru, "", loader), alone)


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_a_torchscript_model_is_refused_by_name():
    with pytest.raises(InputError, match="TorchScript"):
        layer_activations(torch.jit.script(nn.Linear(4, 2)), "", noise(3, 4))


def test_a_loader_keeps_its_own_collation_and_a_list_of_rows():
    inputs = noise(50, 4)
    loader = DataLoader(inputs, 2, sampler=[7, 3, 5], collate_fn=lambda rows: 2 * torch.stack(rows))
    assert_rows(layer_activations(nn.Identity(), "", loader), 2 * inputs[[7, 3, 5]])


@pytest.mark.parametrize(
    "options",
    [
        {"sampler": SubsetRandomSampler(range(10))},
        {"sampler": WeightedRandomSampler([1] * 50, 50)},
        {"batch_sampler": [range(20, 50), range(20)]},
    ],
)
def test_a_sampler_that_picks_rows_is_refused(options):
    with pytest.raises(InputError, match=r"sampler.*Subset"):
        layer_activations(nn.Identity(), "", DataLoader(noise(50, 4), **options))


def one_by_one(rnn, sequences):
    return torch.stack([rnn(each)[0].mean(0) for each in sequences])


@pytest.mark.parametrize(("count", "length"), [(64, 64), (129, 64), (5, 70), (1, 1), (2, 2)])
def test_a_time_first_layer_gives_a_row_an_input(count, length):
    rnn, inputs = nn.GRU(3, 5), noise(count, length, 3)
    expected = one_by_one(rnn, inputs)
    turning = Calling(lambda m, x: m.act(m.rnn(x.transpose(0, 1))[0]), rnn=rnn, act=nn.Identity())
    assert_rows(layer_activations(turning, "rnn", inputs), expected)
    assert_rows(layer_activations(turning, "act", inputs), expected)
    time_first = inputs.transpose(0, 1)
    for given in (time_first, iter(time_first.split(64, 1)), TensorDataset(inputs)):
        assert_rows(layer_activations(rnn, "", given), expected)


def test_a_layer_before_a_time_first_transformer_gives_a_row_an_input():
    model = nn.Sequential(nn.Embedding(9, 4), nn.TransformerEncoderLayer(4, 2, 8)).eval()
    ids = torch.randint(9, (6, 6), generator=torch.Generator().manual_seed(0))
    assert_rows(layer_activations(model, "0", ids), model[0](ids).mean(0))
    assert_rows(layer_activations(model, "1", ids), model(ids).mean(0))


def test_steps_that_a_model_stacks_itself_are_not_taken_for_inputs():
    model = Calling(lambda m, x: torch.stack([m.dense(step) for step in x.unbind(1)]))
    model.dense, inputs = nn.Linear(3, 5), noise(8, 8, 3)
    assert_rows(layer_activations(model, "", inputs), model.dense(inputs).mean(1))


@pytest.mark.parametrize(
    "forward",
    [lambda _, x, mask: x * mask[..., None], lambda _, x, mask: mask @ x],
    ids=["a row an input", "shared"],
)
def test_a_square_argument_of_either_kind_does_not_hide_the_inputs(forward):
    batch = {"x": noise(5, 5, 3), "mask": noise(5, 5)}
    assert_rows(layer_activations(Calling(forward), "", batch), forward(None, **batch).mean(1))


def packing(model, x, lengths):
    packed = pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
    return model.act(pad_packed_sequence(model.rnn(packed)[0])[0])


def sorting_then_packing(model, x, lengths):
    lengths, order = lengths.sort(descending=True)
    return model.rnn(pack_padded_sequence(x[order], lengths, batch_first=True))


def test_packed_sequences_give_their_rows_in_order_and_without_padding():
    rnn, padded, lengths = nn.LSTM(3, 5, bidirectional=True), noise(4, 4, 3), [2, 4, 1, 3]
    sequences = [each[:length] for each, length in zip(padded, lengths, strict=True)]
    expected, packed = one_by_one(rnn, sequences), pack_sequence(sequences, enforce_sorted=False)
    for inputs in (packed, [packed], [(packed, torch.arange(4))]):
        assert_rows(layer_activations(rnn, "", inputs), expected)
    batch = {"x": padded, "lengths": torch.tensor(lengths)}
    for forward, layer in ((packing, "rnn"), (packing, "act"), (sorting_then_packing, "rnn")):
        model = Calling(forward, rnn=rnn, act=nn.Identity())
        assert_rows(layer_activations(model, layer, batch), expected)


@pytest.mark.parametrize("length", [40, 18])  # at 18, there are as many steps as channels
@pytest.mark.parametrize("layer", [0, 1, 2, 3])
def test_the_units_of_a_one_dimensional_network_are_its_channels(layer, length):
    model = nn.Sequential(nn.Conv1d(2, 16, 3), nn.BatchNorm1d(16), nn.ReLU(), nn.MaxPool1d(2))
    inputs = noise(16, 2, length)
    expected = model.eval()[: layer + 1](inputs).mean(2)
    assert_rows(layer_activations(model, str(layer), inputs), expected)


def test_the_units_of_a_channels_last_map_are_on_its_last_axis():
    model, inputs = nn.Sequential(nn.LayerNorm(96), nn.GELU()), noise(7, 7, 7, 96)
    assert_rows(layer_activations(model, "0", inputs), model[0](inputs).mean((1, 2)))
    assert_rows(layer_activations(model, "1", inputs), model(inputs).mean((1, 2)))


@pytest.mark.parametrize(
    ("forward", "places"),
    [
        (lambda m, x: x + m.dense(m.conv(x).permute(0, 2, 3, 1)).permute(0, 3, 1, 2), (2, 3)),
        (lambda m, x: m.conv(x).permute(0, 2, 3, 1).contiguous().relu(), (1, 2)),
        (lambda m, x: m.conv(x).flatten(2), (2,)),
        (lambda m, x: torch.vmap(lambda row: m.dense(row).relu())(x[:, 0]), (1,)),
        (lambda m, x: m.dense(x[:, 0, 0]).view(-1, 3, 1, 2).relu(), (2, 3)),
        (lambda m, x: m.conv(x).flatten(2).transpose(1, 2), (1,)),
        (lambda m, x: torch.cat([m.conv(x), m.conv(-x)], 1).mean(3), (2,)),
    ],
)
def test_the_units_are_followed_where_every_axis_has_one_size(forward, places):
    model = Calling(forward, conv=nn.Conv2d(6, 6, 1), dense=nn.Linear(6, 6))
    inputs = noise(6, 6, 6, 6)
    assert_rows(layer_activations(model, "", inputs), model(inputs).mean(places))


def test_the_callers_tensors_are_untouched():
    inputs, nested = noise(5, 4), noise(5, 4)
    for given in (inputs, inputs.numpy(), [(inputs, None)], {"input": inputs}):
        assert_rows(layer_activations(nn.ReLU(inplace=True), "", given), noise(5, 4).relu())
    model = Calling(lambda _, x, more: x + more["list"][0].zero_())
    layer_activations(model, "", {"x": inputs, "more": {"list": [nested]}})
    assert torch.equal(inputs, noise(5, 4))
    assert torch.equal(nested, noise(5, 4))


class Lora(nn.Linear):
    """Merges its adapter into its weights for eval mode, as loralib's layers do."""

    def __init__(self):
        super().__init__(4, 4)
        self.adapter, self.merged, self.noisy = nn.Parameter(1e3 * noise(4, 4)), False, True

    def train(self, mode=True):
        if self.merged == mode:
            self.weight.data += -self.adapter.data if mode else self.adapter.data
        self.merged, self.noisy = not mode, mode
        self.adapter.requires_grad_(mode)
        return super().train(mode)

    def forward(self, x):
        return super().forward(x) + (0 if self.merged else x @ self.adapter.T) + self.noisy


def test_a_layer_that_merges_weights_for_eval_mode_is_left_as_it_was():
    lora, inputs = Lora(), noise(5, 4)
    model, before = Calling(lambda m, x: m.lora(x), lora=lora, never=nn.ReLU()), lora.weight.clone()
    assert_rows(layer_activations(model, "lora", inputs), copy.deepcopy(lora).eval()(inputs))
    with pytest.raises(InputError, match="0 times"):
        layer_activations(model, "never", inputs)
    assert torch.equal(lora.weight, before)
    assert (lora.training, lora.merged) == (True, False)
    model(inputs).sum().backward()
    assert lora.adapter.grad.any()


def test_what_a_forward_pass_changes_is_put_back():
    def forward(model, ids):
        model.calls += 1
        model.last = ids
        return model.embed(ids)

    model = Calling(forward, embed=nn.Embedding(9, 4, max_norm=0.1))
    model.register_buffer("calls", torch.zeros(()))
    own_hook, before = model.register_forward_hook(lambda *_: None), model.embed.weight.clone()
    layer_activations(model, "", torch.arange(9)[:, None])
    own_hook.remove()
    assert torch.equal(model.embed.weight, before)
    assert (model.calls, hasattr(model, "last"), len(model._forward_hooks)) == (0, False, 0)


def test_every_argument_of_a_dictionary_is_passed_on():
    class Scaled(nn.Module):
        def forward(self, x, scale=1.0, mode="plain", shift=(0,)):
            return scale * (x.abs() if mode == "size" else x) + shift[0]

    inputs = noise(5, 4)
    assert_rows(layer_activations(Scaled(), "", {"scale": 3.0, "x": inputs}), 3 * inputs)
    batch = {"scale": torch.tensor(2), "x": inputs, "mode": "size", "shift": [1]}
    assert_rows(layer_activations(Scaled(), "", batch), 2 * inputs.abs() + 1)
    with pytest.raises(TypeError, match="scael"):
        layer_activations(Scaled(), "", {"x": inputs, "scael": 3.0})


@pytest.mark.parametrize("change", [lambda x: torch.cat([x[:, :1], x], 1), lambda x: x[:, ::2]])
def test_a_mask_that_does_not_fit_the_tokens_is_refused_where_it_matters(change):
    model, inputs = Calling(lambda _, x, attention_mask: change(x)), noise(2, 4, 3)
    padded = {"x": inputs, "attention_mask": torch.tensor([[1, 1, 0, 0], [1, 1, 1, 1]])}
    with pytest.raises(InputError, match=r"mask has shape \(2, 4\).*need no padding"):
        layer_activations(model, "", padded)
    assert_rows(layer_activations(model, "", padded, "first"), inputs[:, 0])
    whole = padded | {"attention_mask": torch.ones(2, 4)}
    assert_rows(layer_activations(model, "", whole), change(inputs).mean(1))


def test_a_mask_that_the_model_makes_itself_keeps_padding_out():
    def forward(model, ids):
        return model.block(model.embed(ids).transpose(0, 1), src_key_padding_mask=ids == 0)

    model = Calling(forward, embed=nn.Embedding(9, 4), block=nn.TransformerEncoderLayer(4, 2, 8))
    ids = torch.tensor([[1, 2, 0], [3, 4, 5], [6, 0, 0]])
    alone = [model.eval()(row[row > 0][None]).mean(0) for row in ids]
    assert_rows(layer_activations(model, "block", ids), torch.cat(alone))


def test_a_nested_tensor_gives_its_rows_without_padding():
    dense, parts = nn.Linear(4, 3), [noise(5, 4), noise(2, 4)]
    nested = torch.nested.nested_tensor(parts, layout=torch.jagged)
    expected = torch.stack([dense(each).mean(0) for each in parts])
    assert_rows(layer_activations(dense, "", [nested]), expected)


def test_flattened_padding_is_zero():
    inputs, mask = noise(2, 4, 3), torch.tensor([[1, 1, 0, 0], [1, 1, 1, 1]])
    batch, model = {"x": inputs, "attention_mask": mask}, Calling(lambda _, x, attention_mask: x)
    assert_rows(
        layer_activations(model, "", batch, "flatten"), (inputs * mask[..., None]).flatten(1)
    )


@pytest.mark.parametrize("in_place", [False, True])
def test_a_compiled_model_that_has_run_gives_its_rows(in_place):
    plain, inputs = nn.Sequential(nn.Linear(4, 3), nn.Tanh(), nn.Linear(3, 2)), noise(5, 4)
    model = Calling(lambda m, x: m.body(x), body=plain).eval()
    if in_place:
        model.compile(backend="eager")
    else:
        model = torch.compile(model, backend="eager")
    with torch.no_grad():
        before = model(inputs)
    assert_rows(layer_activations(model, "body.1", inputs), plain[:2](inputs))
    if not in_place:
        assert_rows(layer_activations(model, "_orig_mod.body.1", inputs), plain[:2](inputs))
    assert torch.equal(model(inputs), before)

"""Our convolution and ELU for a CPU, against PyTorch's."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional
from trainers import noise

from fastmapping._runtime.cores import in_parts, using_cores
from fastmapping.encoders import speed
from fastmapping.encoders.networks import Encoder, contrast, initialise


def assert_alike(ours, plain, leaves, generator):
    torch.testing.assert_close(ours, plain, atol=1e-4, rtol=1e-4)
    upstream = torch.randn(plain.shape, generator=generator)
    gradients = (torch.autograd.grad(each, leaves, upstream) for each in (ours, plain))
    for one, other in zip(*gradients, strict=True):
        torch.testing.assert_close(one, other, atol=1e-4 * float(other.abs().max()), rtol=0)


@pytest.mark.parametrize("seed", range(12))
def test_a_convolution_of_any_shape_has_pytorchs_values_and_gradients(seed):
    rng, generator = np.random.default_rng(seed), torch.Generator().manual_seed(seed)
    kernel, stride, count = rng.integers([2, 1, 1], [6, 4, 11]).tolist()
    layer = speed.Conv2d(16, int(rng.choice([16, 48])), kernel, stride)
    initialise(layer, generator)
    layer.bias.data.normal_(generator=generator)
    sides = kernel + 2 * stride + rng.integers(12, size=2)
    input = torch.randn(count, 16, *sides, generator=generator, requires_grad=True)
    assert layer.fits(input)
    with using_cores(1 + seed % 3):
        outputs = layer(input), nn.Conv2d.forward(layer, input)
        assert_alike(*outputs, [input, *layer.parameters()], generator)


@pytest.mark.parametrize("size", [84, 168])
def test_the_encoder_of_frames_equals_one_of_plain_layers(size, monkeypatch):
    encoder, frames, generator = Encoder(size, "contrast"), noise(5, size), torch.Generator()
    initialise(encoder, generator)
    ours = encoder(frames)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    assert_alike(ours, encoder.encode(contrast(frames))[0], [*encoder.parameters()], generator)
    by_pixel = torch.func.grad(lambda prepared: encoder.encode(prepared)[0].sum())
    assert by_pixel(contrast(frames)).any()


def test_frames_of_the_wrong_shape_never_reach_the_kernels():
    for frames in (noise(1)[..., :2], noise(1, 7), noise(1, 60)):
        with pytest.raises((RuntimeError, ValueError)):
            Encoder(84, "raw")(frames)


def test_elu_is_exact_to_rounding_and_passes_on_what_is_not_finite():
    values = torch.cat([torch.linspace(-40, 5, 9001), -torch.logspace(-30, 0, 99)])
    values = torch.cat([values, torch.tensor([torch.nan, torch.inf, -torch.inf])]).view(1, 1, 1, -1)
    exact = functional.elu(values.double()).float()
    torch.testing.assert_close(speed.elu(values), exact, atol=0, rtol=1e-6, equal_nan=True)


def test_each_row_goes_to_one_core_and_results_keep_their_order():
    with using_cores(3):
        assert in_parts(list, [range(7)]) == [[0, 1], [2, 3], [4, 5, 6]]
    assert in_parts(list, [range(7)]) == [[*range(7)]]

"""The stacked networks, against PyTorch's own layers and against themselves run singly."""

from unittest.mock import Mock

import numpy as np
import pytest
import torch
from plain_seq2seq import PlainSeq2Seq, train_plain

from fastmapping.instructions import stimuli
from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.instructions.rnn.ensemble import Ensemble
from fastmapping.instructions.rnn.runs import large_split

POOL = stimuli.COLOURS[:6]
QUERIES, ANSWERS = zip(*stimuli.TEST, strict=True)
each_architecture = pytest.mark.parametrize("design", ARCHITECTURES.values(), ids=ARCHITECTURES)


def ensemble(design, *seeds):
    return Ensemble(design, QUERIES, POOL, [np.random.default_rng(seed) for seed in seeds])


def weights(networks, n):
    return torch.cat(
        [p[n].flatten() for layer in networks.network.layers for p in layer.parameters]
    )


def as_plain(networks, n):
    ours = networks.network
    plain, state = PlainSeq2Seq(ours.design, ours.words, ours.symbols), {}
    for name in ("embed_word", "embed_symbol"):
        state[f"{name}.weight"] = getattr(ours, name).parameters[0][n]
    for name in ("read_out", "key", "query", "score")[: 4 if ours.design.attends else 1]:
        weight, *bias = getattr(ours, name).parameters
        state |= {f"{name}.weight": weight[n].T} | {f"{name}.bias": b[n, 0] for b in bias}
    for name in ("encoder", "decoder"):
        for level, layer in enumerate(getattr(ours, name)):
            weight, bias = (p[n] for p in layer.parameters)
            state[f"{name}.weight_ih_l{level}"] = weight[: -ours.design.width].T
            state[f"{name}.weight_hh_l{level}"] = weight[-ours.design.width :].T
            state[f"{name}.bias_ih_l{level}"] = bias[0]
            state[f"{name}.bias_hh_l{level}"] = torch.zeros_like(bias[0])
            getattr(getattr(plain, name), f"bias_hh_l{level}").requires_grad_(False)
    plain.load_state_dict(state)
    return plain


def tokens(networks, item):
    return [
        torch.tensor([*(names.index(name) + 1 for name in side), 0])
        for names, side in zip((networks.words, POOL), item, strict=True)
    ]


@pytest.mark.slow
@each_architecture
@pytest.mark.parametrize("max_norm", [5.0, 0.5])
def test_training_equals_pytorchs_layers_autograd_and_clipping(design, max_norm, monkeypatch):
    monkeypatch.setattr("fastmapping.instructions.rnn.architectures.MAX_GRADIENT_NORM", max_norm)
    networks, draws = ensemble(design._replace(width=12, dropout=0), 0, 1, 2), []
    plains, start = [as_plain(networks, n) for n in range(3)], weights(networks, 0)
    draw = networks._draw
    networks._draw = lambda *sizes: draws.append(draw(*sizes)) or draws[-1]
    networks.train(stimuli.STUDY, 30)
    assert (weights(networks, 0) - start).abs().max() > 0.01

    for n, plain in enumerate(plains):
        same_draws = Mock(
            integers=Mock(side_effect=[rows[n].item() for rows, _, _ in draws]),
            random=Mock(side_effect=[1 - forced[n].item() for _, forced, _ in draws]),
        )
        train_plain(plain, [tokens(networks, item) for item in stimuli.STUDY], 30, same_draws)
        torch.testing.assert_close(
            as_plain(networks, n).state_dict(), plain.state_dict(), atol=1e-4, rtol=0
        )


@pytest.mark.slow
@each_architecture
@pytest.mark.parametrize("batch", [1, 3])
def test_a_stacked_run_equals_the_same_seeds_run_singly(design, batch):
    design = design._replace(width=12)
    together = ensemble(design, 0, 1, 2)
    together.train(stimuli.STUDY, 40, batch)
    for seed in range(3):
        alone = ensemble(design, seed)
        alone.train(stimuli.STUDY, 40, batch)
        torch.testing.assert_close(weights(alone, 0), weights(together, seed), atol=1e-5, rtol=0)
        assert alone.respond(QUERIES)[0] == together.respond(QUERIES)[seed]
    assert (weights(together, 0) - weights(together, 1)).abs().mean() > 0.1


@each_architecture
def test_dropout_changes_training_and_not_answers(design):
    with_it, without = (ensemble(design._replace(width=6, dropout=d), 0) for d in (0.5, 0))
    assert with_it.respond(QUERIES) == without.respond(QUERIES)
    for networks in (with_it, without):
        networks.train(stimuli.STUDY, 5)
    assert (weights(with_it, 0) - weights(without, 0)).abs().max() > 1e-3


@each_architecture
def test_probabilities_are_those_of_picking_one_network(design):
    networks = ensemble(design._replace(width=6, dropout=0), 0, 1)
    with torch.no_grad():
        losses = [
            sum(as_plain(networks, n)(*tokens(networks, item), True) for item in stimuli.TEST[:3])
            for n in range(2)
        ]
    logs = networks.log_probabilities(QUERIES[:3], ANSWERS[:3])
    assert np.concatenate(logs).sum() == pytest.approx(np.log(np.exp(-np.array(losses)).mean()))


@pytest.mark.slow
def test_a_network_learns_the_study_items():
    networks = ensemble(ARCHITECTURES["attention"], 0)
    networks.train(stimuli.STUDY, 700)
    queries, answers = zip(*stimuli.STUDY, strict=True)
    assert networks.respond(queries) == [list(answers)]


def test_widths_are_halved_down_to_three():
    assert ARCHITECTURES["lstm"].halvings(3) == [200, 100, 50, 25, 12, 6, 3]
    assert ARCHITECTURES["attention"].halvings(3) == [100, 50, 25, 12, 6, 3]


def test_the_control_never_trains_on_what_it_is_tested_on():
    training, held_out = large_split()
    assert not {item.instruction for item in training} & {item.instruction for item in held_out}
    assert set(stimuli.TEST) <= set(held_out)
    assert set(stimuli.STUDY) <= set(training)

"""Language models as learners: a tiny one that is saved here, and a real one from the cache."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.learners.language_model import LONGEST, prompt_for
from fastmapping.instructions.learners.protocol import ask, load_learner
from fastmapping.instructions.learners.rules import Rules
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.responses import read_responses
from fastmapping.instructions.stimuli import WORDS
from fastmapping.papers.instructions import runs

pytestmark = pytest.mark.slow
STUDY = (Item(("dax",), ("RED",)), Item(("lug", "fep"), ("BLUE",) * 3))
POOL, QUERY = ("BLUE", "GREEN", "RED"), ("dax", "fep")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A random GPT-2 whose tokens are bytes, so that every symbol has several."""
    folder, bytewise = tmp_path_factory.mktemp("tiny"), ByteLevelBPETokenizer()
    bytewise.train_from_iterator([""], show_progress=False)
    transformers.GPT2Tokenizer(vocab=bytewise.get_vocab(), merges=[]).save_pretrained(folder)
    sizes = {"n_embd": 8, "n_layer": 1, "n_head": 2, "n_positions": 600, "initializer_range": 0.4}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = transformers.GPT2LMHeadModel(transformers.GPT2Config(vocab_size=257, **sizes))
    model.save_pretrained(folder)
    return f"hf:{folder}"


def by_whole_texts(learner, text, pool, response):
    """Each token's share among the allowed ones, from one uncached pass over its whole prefix."""
    logs = []
    for symbol in (*(f" {each}" for each in response), "\n"):
        start = len(learner.tokenizer.encode(text))
        texts = [text + each for each in (*(f" {each}" for each in pool), "\n")]
        options = [learner.tokenizer.encode(each) for each in texts]
        tokens, total = learner.tokenizer.encode(text := text + symbol), 0
        for n in range(start, len(tokens)):
            allowed = sorted({each[n] for each in options if each[:n] == tokens[:n]})
            logits = learner.model(torch.tensor([tokens[:n]])).logits[0, -1, allowed]
            total += logits.log_softmax(0)[allowed.index(tokens[n])].item()
        logs.append(total)
    return logs


@pytest.mark.parametrize("model", ["tiny", "smollm"])
def test_the_cached_probabilities_are_those_of_the_whole_text(request, model):
    learner = load_learner(f"hf:{str(request.getfixturevalue(model)).removeprefix('hf:')}")
    pool, answers = (*POOL, "BROWN"), (("GREEN",), ("BROWN", "RED"))
    found = learner.log_probabilities(STUDY, (("lug",), QUERY), pool, answers)[1]
    expected = by_whole_texts(learner, prompt_for(STUDY, pool) + "dax fep ->", pool, answers[1])
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_with_nothing_to_study_a_query_follows_the_earlier_answers(tiny):
    learner, answers = load_learner(tiny), (("GREEN",), ("RED",))
    found = learner.log_probabilities((), (("lug",), QUERY), POOL, answers)[1]
    text = prompt_for((), POOL) + "lug -> GREEN\ndax fep ->"
    np.testing.assert_allclose(found, by_whole_texts(learner, text, POOL, answers[1]), atol=1e-4)


def test_it_samples_responses_as_often_as_it_says(tiny):
    learner, count = load_learner(tiny, {"shuffle": False}), 300
    given = ask(learner, STUDY, (QUERY,) * count, POOL, np.random.default_rng(0))
    assert max(map(len, given)) <= LONGEST
    for start, seen in Counter(response[:1] for response in given).items():
        chance = np.exp(learner.log_probabilities(STUDY, (QUERY,), POOL, (start,))[0][0])
        assert abs(seen / count - chance) < 4 * np.sqrt(chance * (1 - chance) / count)


def test_the_study_items_are_read_once_for_all_queries(tiny):
    learner, lengths = load_learner(tiny), []
    learner.model.register_forward_pre_hook(lambda _, args: lengths.append(args[0].shape[1]))
    learner.log_probabilities(STUDY, (QUERY,) * 3, POOL, (("RED",),) * 3)
    assert lengths == [len(prompt_for(STUDY, POOL)), *[len("dax fep -> RED")] * 3]


def test_what_it_cannot_do_is_refused_in_one_sentence(tiny, minilm):
    learner, rng = load_learner(tiny), np.random.default_rng(0)
    with pytest.raises(InputError, match="cannot tell 'c1' from the start of 'c10'"):
        ask(learner, (), (QUERY,), ("c1", "c10"), rng)
    with pytest.raises(InputError, match="needs over 600 tokens"):
        ask(learner, STUDY * 30, (QUERY,), POOL, rng)
    with pytest.raises(InputError, match="is not a causal language model"):
        load_learner(f"hf:{minilm}")


def test_the_docs_show_the_prompt():
    page = (Path(__file__).parents[2] / "docs/learners.md").read_text()
    assert f"{prompt_for(STUDY, POOL)}dax fep ->\n" in page


def test_a_real_model_goes_through_a_short_battery(command, smollm, tmp_path, monkeypatch):
    monkeypatch.setenv("FASTMAPPING_DATA", str(tmp_path))  # scoring all the people takes minutes
    learner = "--learner hf:HuggingFaceTB/SmolLM2-135M-Instruct"
    result = command(f"instructions battery {learner} --participants 1 --out {tmp_path}/out")
    assert result.code == 0, result.err
    responses = pd.read_csv(tmp_path / "out/responses.csv", keep_default_na=False)
    assert (len(responses), "INVALID" in set(responses.symbols)) == (29, False)
    assert responses.symbols.nunique() > 5


def test_the_workflow_gives_a_model_fresh_words_and_scores_it_by_the_papers(monkeypatch, tmp_path):
    seen = set()

    class Watched(Rules):
        def respond(self, study, queries, pool, rng):
            seen.update(word for query in queries for word in query)
            return super().respond(study, queries, pool, rng)

    monkeypatch.setattr(runs, "load_learner", lambda *_: Watched())
    runs.run_learner("any", 2, 10, 0, tmp_path / "responses.csv", tmp_path / "n.csv", fresh=True)
    measures = measure_responses(read_responses(tmp_path / "responses.csv")).set_index("measure")
    assert (measures.value["accuracy zup fep"], seen & {*WORDS}) == (1, set())
